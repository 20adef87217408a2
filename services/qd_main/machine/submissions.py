"""From a submitted file to its quote, and what the account's asset already settles about it."""

from qd_main.machine.progress import Progress
from qd_main.machine.rounds import first_round
from qd_messages import say
from qd_reader.products.choosing import accept_product, product_question
from qd_reader.products.product import Product
from qd_runtime.accounts import Lesson
from qd_runtime.messages.replies import Candidate, SheetOpened
from qd_runtime.runs import Run
from qd_text.dates import without_dates


def opened(progress: Progress, reply: SheetOpened) -> None:
    run, first = progress.run, reply.candidates[0]
    run.worksheets, run.left_out, run.asset = reply.worksheets, reply.left_out, reply.asset
    run.pick, run.chart = reply.pick, reply.chart
    names = list(dict.fromkeys(candidate.name for candidate in reply.candidates))
    progress.emit("opened", worksheets=[*names])
    if len(reply.candidates) == 1:
        _take(progress, first, _product_of(first).picks)
    elif len(names) == 1 and (run.given_recipe or run.asset):
        # The recipe says which of the worksheet's products it reads. Where it does not fit, the reader asks.
        _take(progress, first, run.pick)
    else:
        _ask_which(progress, reply.candidates)


def product_chosen(progress: Progress, text: str) -> None:
    """Takes the candidate that a label or a cell means, or asks again among those that it could mean."""
    run = progress.run
    meant = accept_product(text, [_product_of(candidate) for candidate in run.candidates])
    left = [candidate for candidate in run.candidates if _product_of(candidate) in meant]
    if len(left) > 1 and not (run.given_recipe and len({candidate.name for candidate in left}) == 1):
        _ask_which(progress, left)
        return
    run.pick = meant[0].lasting_picks
    _take(progress, left[0], meant[0].picks)


def _product_of(candidate: Candidate) -> Product:
    name = candidate.name
    return candidate.product or Product(
        label=name.strip(), worksheet=name, picks=[name], lasting_picks=[name]
    )


def _ask_which(progress: Progress, candidates: list[Candidate]) -> None:
    progress.run.candidates = candidates
    progress.ask([product_question([_product_of(candidate) for candidate in candidates])])


def _take(progress: Progress, candidate: Candidate, picks: list[str]) -> None:
    run = progress.run
    run.worksheet, run.candidates, run.notices, run.pick_in_sheet = candidate, [], candidate.notices, picks
    if run.asset:
        _recall(run, run.asset.lesson)
    first_round(progress)


def _recall(run: Run, lesson: Lesson) -> None:
    run.answers, run.edits = lesson.answers, lesson.edits
    run.notices = [
        notice.model_copy(update={"state": "dismissed"}) if notice.id in lesson.dismissed_notices else notice
        for notice in run.notices
    ]
    if not _is_same_pick(run, lesson):
        none = say("loop.none")
        run.changes = [say("loop.pick_changed", was=lesson.pick or none, now=run.pick or none)]
        run.answers = [answer for answer in lesson.answers if answer.kind != "table"]


def _is_same_pick(run: Run, lesson: Lesson) -> bool:
    """Whether the run and the lesson pick the same product, dates aside.

    6月标快 takes the place of 5月标快, unless that worksheet is still in the file.
    """
    if set(lesson.pick) & set(run.worksheets):
        return sorted(lesson.pick) == sorted(run.pick)
    return sorted(map(without_dates, lesson.pick)) == sorted(map(without_dates, run.pick))
