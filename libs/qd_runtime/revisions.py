"""Which later sheets of an account rest on an answer that a person has changed."""

from collections.abc import Sequence
from datetime import datetime

from qd_recipe.questions import Answer
from qd_runtime.runs import Run


def resting_on(answers: Sequence[Answer], sent_at: datetime, runs: Sequence[Run]) -> list[Run]:
    """The runs sent after then that took one of these answers from an asset, in order.

    It stops at a confirmed sheet for which a person gave those answers anew.
    """
    open_answers = {(answer.topic, answer.value) for answer in answers}
    resting = []
    for run in sorted((run for run in runs if run.sent_at > sent_at), key=lambda run: run.sent_at):
        if run.revised_in:
            continue
        if any((answer.topic, answer.value) in open_answers for answer in run.answers if not answer.key):
            resting.append(run)
        if run.confirmation:
            own = {answer.topic for answer in run.answers if answer.key}
            open_answers = {(topic, value) for topic, value in open_answers if topic not in own}
    return resting


def can_follow(run: Run) -> bool:
    """Whether a run that rests on a changed answer is read again."""
    return not (run.withdrawn_by or run.is_cancelled)
