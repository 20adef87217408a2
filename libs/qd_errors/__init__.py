"""Every error that quotedispatch raises on purpose. The message is one line that names the cause."""

from collections.abc import Sequence
from dataclasses import dataclass

from qd_messages import Sentence, verbatim


class QuoteDispatchError(Exception):
    """The root of the tree."""

    @property
    def sentence(self) -> Sentence:
        """The message, to be worded in a person's language."""
        message = self.args[0] if self.args else ""
        return verbatim(message if isinstance(message, str) else str(message))


class BadInput(QuoteDispatchError):
    """A file, argument, answer or setting cannot be used as given."""


class TooLarge(BadInput):
    """Input is past a stated limit."""


class NotFound(BadInput):
    """No run, asset or other record has that name."""


class WrongState(BadInput):
    """The run is not at a point where this can be done."""


class NotAllowed(QuoteDispatchError):
    """The token is missing or wrong, or its role does not permit this."""


class Unavailable(QuoteDispatchError):
    """A server, store or model could not be reached. Trying again later may work."""


@dataclass(frozen=True)
class ColumnDoubt:
    # The option that settles it, such as `weight`.
    option: str
    problem: Sentence
    # Each header to choose from, with a few of its cells.
    samples: dict[str, list[str]]


class ColumnNeeded(BadInput):
    """A table has several columns that could play a role, or none. The caller names them and tries again.

    `role` and `candidates` are those of the first of the `doubts`.
    """

    def __init__(
        self,
        message: str,
        role: str = "",
        candidates: tuple[str, ...] = (),
        doubts: Sequence[ColumnDoubt] = (),
    ) -> None:
        super().__init__(message)
        self.role = role
        self.candidates = candidates
        self.doubts = list(doubts)
