"""A tariff's charges, and an answer that is about to be given, in words for a person to check."""

from collections.abc import Mapping

from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_operations.operation import Route, operation
from qd_operations.run_requests import Requester
from qd_runtime.tariffs import tariff_of
from qd_tariff.charge_wording import show_charge, show_weighing
from qd_tariff.records import Record
from qd_tariff.wording import cells_of
from qd_tariff.working import Step


class WordedTerms(Record):
    charges: list[Step] = []
    weighing: list[Step] = []


class WordingOperations(Requester):
    @operation(Route("GET", "/runs/{run}/terms"))
    async def terms(self, run: str) -> WordedTerms:
        """Each charge and rule of weighing of the run's tariff in words, with its cells."""
        tariff = await tariff_of(self.store, await self.store.run_starting(run))
        if tariff is None:
            return WordedTerms()
        return WordedTerms(
            charges=[Step(text=show_charge(charge), cells=cells_of(charge)) for charge in tariff.charges],
            weighing=[Step(text=show_weighing(rule), cells=cells_of(rule)) for rule in tariff.weighing],
        )

    @operation(Route("POST", "/runs/{run}/preview/answers", reads=True))
    async def preview_answers(self, run: str, answers: Mapping[str, str]) -> list[Sentence]:
        """How each of these answers about the small print would be understood. Nothing is changed."""
        from qd_reader.small_print.answers import understood

        found = await self.store.run_starting(run)
        asked = {question.key: question for question in found.questions if question.kind == "small_print"}
        if unknown := [key for key in answers if key not in asked]:
            keys = [*asked] or say("loop.none")
            raise BadInput(say("accounts.no_such_question", key=unknown[0][:40], keys=keys))
        return [understood(asked[key], text) for key, text in answers.items()]
