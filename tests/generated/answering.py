"""What an operator who knows a quote would say."""

from qd_sheets.cells import position_of
from tests.generated import wording


def first_weight(quote, question):
    unstated = [fee for fee in quote.fees if fee.form == "unstated" and fee.place in question.text]
    bands = [table.bands[0] for table in quote.tables if table.first_weight_in == "nowhere"]
    known = {part.first for part in unstated or bands}
    return f"{wording.number(known.pop())}g" if len(known) == 1 else None


def only_remarks(quote, sheet, question):
    harmless = (*quote.remarks, *wording.letterhead(quote))
    cells = [sheet.at(*position_of(address)) for address in question.cells]
    return bool(cells) and all(cell and cell.text.endswith(harmless) for cell in cells)


def reply(quote, sheet, question):
    """The true answer, or else the suggestion unread, or else None."""
    known = None
    if question.kind == "first_weight":
        known = first_weight(quote, question)
    elif question.kind == "step_weight":
        known = f"{wording.number(quote.tables[0].bands[-1].step)}g"
    elif question.kind == "small_print" and only_remarks(quote, sheet, question):
        known = "ignore"
    elif question.kind == "currency":
        known = "CNY"
    return known or question.suggested
