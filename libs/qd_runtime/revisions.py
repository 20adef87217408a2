"""Which later sheets of an account rest on an answer that a person has changed."""

from collections.abc import Sequence
from datetime import datetime

from qd_recipe.questions import Answer
from qd_runtime.runs import Run


def resting_on(answers: Sequence[Answer], sent_at: datetime, runs: Sequence[Run]) -> list[Run]:
    """The runs sent after then that took one of these answers from an asset, in order.

    It stops at a confirmed sheet for which a person gave those answers anew.
    """
    resting = []
    for run in sorted((run for run in runs if run.sent_at > sent_at), key=lambda run: run.sent_at):
        if run.revised_in:
            continue
        inherited = [answer for answer in run.answers if not answer.key]
        if any(overlap(old, [one for one in inherited if one.value == old.value]) for old in answers):
            resting.append(run)
        if run.confirmation:
            own = [answer for answer in run.answers if answer.key]
            answers = [old for old in answers if not overlap(old, own)]
    return resting


def overlap(answer: Answer, others: Sequence[Answer]) -> bool:
    """Whether any of the others answers the same question, for some of the same places."""
    places = set(answer.places)
    same = (set(other.places) for other in others if other.topic == answer.topic)
    return any(not (places and theirs) or places & theirs for theirs in same)


def can_follow(run: Run) -> bool:
    """Whether a run that rests on a changed answer is read again."""
    return not (run.withdrawn_by or run.is_cancelled)
