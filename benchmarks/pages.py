"""Quotes that arrive as a PDF or a picture: how long they take, and how many are read right.

`python -m benchmarks.pages 30` draws that many generated quotes, each as a PDF and as a screenshot, and runs
them to the end with an operator who answers no question about a digit. It needs Chromium and the `ocr` extra.
"""

import argparse
from collections import Counter
from dataclasses import replace
from itertools import count

from benchmarks.office import scratch_home
from benchmarks.timing import DONE_OR_ASKS, SHARED, command, in_turn, print_header, print_row, shown
from quotedispatch import BadInput, QuoteDispatch, Upload
from tests.generated.answering import reply
from tests.generated.drawing import draw
from tests.generated.inventing import invent
from tests.generated.reading import MOST_TURNS, wrong_prices
from tests.pages.printing import LOOKS, as_html, as_pdf, as_screenshot, browser_page

# The size beside a sharp screen's, and the quality of a JPEG.
SCALES, QUALITIES = (1, 0.67, 0.8), (None, 70)
ENDINGS = ("right", "asked", "wrong")


def measure(_inputs):
    """Each command to its first question, with its start-up."""
    print_header("Work", "Time", "Peak MB", "Goal")
    wild = SHARED / "corpus" / "wild"
    if wild.is_dir():
        _time("`run`, one page of a 35-page guide", 3, wild / "ups-malaysia-2025.pdf", "--pick", "page 18")
        _time("`run`, a screenshot", 5, wild / "cdek-beijing-russia.png")


def _time(work, goal, *arguments):
    (timing,) = in_turn(lambda _: command("run", *arguments, status=DONE_OR_ASKS))
    verdict = "met" if timing.seconds < goal else "**missed**"
    print_row(work, shown(timing), f"{timing.megabytes:.0f}", f"under {goal} s, {verdict}")


def _printable_quotes():
    """A page shows no hidden row and no comment, so quotes that have them are passed over."""
    for seed in count():
        quote = invent(seed)
        quote = replace(quote, style=replace(quote.style, form="xlsx"))
        if not any(cell.hidden or cell.comment for cell in draw(quote).cells):
            yield seed, quote


def _answer(quote, question):
    """What an operator says who knows the quote's terms and has not checked its digits, or None."""
    if question.kind == "small_print":
        return "ignore"
    if question.kind in ("first_weight", "step_weight", "unit", "basis", "currency", "effective_date"):
        return reply(quote, draw(quote), question)
    return None


def _ending(dispatch, quote, upload):
    """How a run ends, and why if not right."""
    try:
        result = dispatch.run(upload)
        for _ in range(MOST_TURNS):
            if result.status != "awaiting_answers":
                break
            answers = {question.key: _answer(quote, question) for question in result.questions}
            unanswered = [one for one in result.questions if not answers[one.key]]
            if unanswered:
                return "asked", unanswered[0].text
            result = dispatch.answer(result.run_id, answers)
    except BadInput as error:
        return "asked", str(error)
    if result.status != "converged":
        return "asked", result.reason
    wrong = wrong_prices(quote, result.tariff)
    return ("wrong", wrong[0]) if wrong else ("right", "")


def score(quotes, forms):
    tally = Counter()
    with QuoteDispatch() as dispatch:
        for filename, quote, content in _drawn(quotes, forms):
            ending, why = _ending(dispatch, quote, Upload(filename, content))
            tally[filename.rpartition(".")[2], ending] += 1
            if ending != "right":
                print(f"{filename} {ending}: {why}")
    print_header("Drawn as", *ENDINGS)
    for form in forms:
        print_row(form, *(str(tally[form, ending]) for ending in ENDINGS))


def _drawn(quotes, forms):
    files, looks = [], list(LOOKS)
    with browser_page() as page:
        for number, (seed, quote) in zip(range(quotes), _printable_quotes(), strict=False):
            look = looks[number % len(looks)]
            markup, name = as_html(draw(quote), look), f"seed {seed}, {look}"
            if "pdf" in forms:
                files.append((f"{name}.pdf", quote, as_pdf(page, markup)))
            if "picture" in forms:
                picture = as_screenshot(page, markup, SCALES[number % 3], QUALITIES[number % 2])
                files.append((f"{name}.picture", quote, picture))
    return files


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quotes", type=int, nargs="?", default=30)
    parser.add_argument("--only", choices=("pdf", "picture"))
    given = parser.parse_args()
    with scratch_home():
        score(given.quotes, [given.only] if given.only else ["pdf", "picture"])
