"""Whatever is in a sheet, reading it ends in a tariff, a question, a problem or a one-line refusal."""

from random import Random

import pytest

from qd_errors import BadInput
from qd_reader.answering import accept_answer
from tests.recipe.sheets import LAYOUTS, drawing, read

ODD = "0 -1 999999999999999999 0.00000000000000000001 0kg / ~3 ?3 !#REF! 同上 首重 续重0kg Zone 北京 重量 KG"
ODD += " 5kg以上 1元/0kg 2月30日 6月1日加收1元 3@@改4"


def damaged(layout, random):
    rows = [row.split("|") for row in drawing(layout).split("\n") if row]
    texts = [cell for row in rows for cell in row if cell not in ("<", "^")]
    for _ in range(random.randint(1, 3)):
        row = random.choice(rows)
        at = random.randrange(len(row))
        if row[at] not in ("<", "^"):
            row[at] = random.choice(random.choice([ODD.split(), texts])) or "/"
    return "\n".join("|".join(row) for row in rows)


@pytest.mark.parametrize("seed", range(2))
def test_a_damaged_sheet_is_never_left_in_silence(seed):
    random = Random(seed)
    for layout in LAYOUTS:
        sheet, answers = damaged(layout, random), []
        try:
            for _ in range(3):
                outcome = read(sheet, answers=answers)
                for question in filter(lambda question: question.options, outcome.open):
                    answers += accept_answer(question, random.choice(question.options), outcome.quote)
        except BadInput as error:
            assert "no table" in str(error) or "no price" in str(error), sheet
            continue
        if not (outcome.open or outcome.reading.problems):
            assert outcome.reading.tariff and "unexplained" not in outcome.reading.ledger.values(), sheet
