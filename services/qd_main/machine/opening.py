"""From a submitted file to its quote, and what the account's asset already settles about it."""

from qd_main.machine.extracting import first_round
from qd_main.machine.progress import Progress
from qd_messages import say
from qd_recipe.questions import Question
from qd_runtime.accounts import Lesson
from qd_runtime.messages.replies import Candidate, SheetOpened
from qd_runtime.runs import Run


def opened(progress: Progress, reply: SheetOpened) -> None:
    run = progress.run
    run.worksheets, run.left_out, run.asset = reply.worksheets, reply.left_out, reply.asset
    run.pick, run.pick_in_sheet = reply.pick, reply.pick_in_sheet
    names = [candidate.name for candidate in reply.candidates]
    progress.emit("opened", worksheets=[*names])
    if len(names) == 1:
        _take_worksheet(progress, reply.candidates[0])
        return
    run.candidates = reply.candidates
    listed = ", ".join(name.strip() for name in names)
    question = Question(
        kind="table",
        topic="worksheet",
        text=f"Several worksheets hold prices: {listed}. Which one is the quote?",
        text_zh=f"多个工作表含有价格：{listed}。哪一个是本次报价？",
        options=names,
    )
    progress.ask([question])


def worksheet_chosen(progress: Progress, name: str) -> None:
    run = progress.run
    # The worksheet's own name takes the place of any looser pick that matched it among others.
    run.pick = [name, *run.pick_in_sheet]
    _take_worksheet(progress, next(found for found in run.candidates if found.name == name))


def _take_worksheet(progress: Progress, worksheet: Candidate) -> None:
    run = progress.run
    run.worksheet, run.candidates, run.notices = worksheet, [], worksheet.notices
    if run.asset:
        _recall(run, run.asset.lesson)
    if worksheet.question and all(answer.topic != worksheet.question.topic for answer in run.answers):
        progress.ask([worksheet.question])
    else:
        first_round(progress)


def _recall(run: Run, lesson: Lesson) -> None:
    run.answers, run.edits = lesson.answers, lesson.edits
    run.notices = [
        notice.model_copy(update={"state": "dismissed"}) if notice.id in lesson.dismissed_notices else notice
        for notice in run.notices
    ]
    if sorted(lesson.pick) != sorted(run.pick):
        none = say("loop.none")
        run.changes = [say("loop.pick_changed", was=lesson.pick or none, now=run.pick or none)]
        run.answers = [answer for answer in lesson.answers if answer.kind != "table"]
