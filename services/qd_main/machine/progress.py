"""The moves that one step makes on its own copy of a run."""

import math
from datetime import datetime

from pydantic import JsonValue

from qd_messages import Sentence, say, verbatim
from qd_recipe.questions import Question
from qd_runtime.events import Event, EventType
from qd_runtime.messages.commands import Command
from qd_runtime.rounds import Round
from qd_runtime.runs import Outcome, Run


class Progress:
    def __init__(self, run: Run, now: datetime) -> None:
        self.run = run.model_copy(update={"version": run.version + 1, "working_since": now})
        self.now = now
        self.step_ms = max(1, math.ceil((now - run.working_since).total_seconds() * 1000))

    def emit(self, kind: EventType, /, **data: JsonValue) -> None:
        run = self.run
        event = Event(
            run_id=run.run_id,
            seq=len(run.events) + 1,
            type=kind,
            at=self.now,
            round=run.round.number,
            data=data,
        )
        run.events = [*run.events, event]

    def send(self, command: Command) -> None:
        run = self.run
        run.commands_sent += 1
        addressed = command.model_copy(update={"run_id": run.run_id, "id": f"c{run.commands_sent}"})
        run.pending = [*run.pending, addressed]

    def amend_round(self, **changes: object) -> None:
        self.run.round = self.run.round.model_copy(update=changes)
        self.keep_round(self.run.round)

    def keep_round(self, round_: Round) -> None:
        others = [kept for kept in self.run.unsaved_rounds if kept.position != round_.position]
        self.run.unsaved_rounds = [*others, round_]

    def next_position(self) -> int:
        self.run.rounds_stored += 1
        return self.run.rounds_stored

    def ask(self, questions: list[Question]) -> None:
        run = self.run
        run.questions = [
            question.model_copy(
                update={"key": f"q{number}", "text_zh": question.text_zh or question.text.worded("zh")}
            )
            for number, question in enumerate(questions, run.questions_asked + 1)
        ]
        run.questions_asked += len(questions)
        run.status, run.reason = "awaiting_answers", say("loop.waits")
        self.emit(
            "questions_asked", questions=[question.model_dump(mode="json") for question in run.questions]
        )

    def carry_on(self) -> None:
        self.run.status, self.run.reason = "running", verbatim("")

    def end(self, reason: Sentence, *, bad_input: bool = False, **data: JsonValue) -> None:
        run = self.run
        run.status, run.reason, run.bad_input, run.questions = "not_converged", reason, bad_input, []
        self.emit("not_converged", reason=reason, **data)

    def settle(self, request_id: str, outcome: Outcome) -> None:
        self.run.outcomes = {**self.run.outcomes, request_id: outcome}
