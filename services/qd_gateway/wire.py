"""What the gateway and its clients agree on, beyond the operations' own records. It loads no server code."""

from typing import Self

from qd_errors import (
    BadInput,
    ColumnDoubt,
    ColumnNeeded,
    NotAllowed,
    NotFound,
    QuoteDispatchError,
    TooLarge,
    Unavailable,
    WrongState,
)
from qd_tariff.records import Record

# The comment that closes a stream of events. A stream that ends without it was cut.
AT_REST = "at rest"

# The narrowest first.
_STATUS_OF: dict[type[QuoteDispatchError], int] = {
    TooLarge: 413,
    NotFound: 404,
    WrongState: 409,
    ColumnNeeded: 422,
    BadInput: 422,
    NotAllowed: 403,
    Unavailable: 503,
    QuoteDispatchError: 500,
}


class Problem(Record):
    """The body of every refusal."""

    error: str
    message: str
    # With `ColumnNeeded`: the option to give, and the headers to choose from.
    role: str = ""
    candidates: tuple[str, ...] = ()
    # Every doubt, of which that is the first.
    doubts: list[ColumnDoubt] = []

    @classmethod
    def of(cls, error: QuoteDispatchError) -> Self:
        kind = next(kind for kind in _STATUS_OF if isinstance(error, kind))
        problem = cls(error=kind.__name__, message=error.sentence.worded().encode(errors="replace").decode())
        return problem.model_copy(update=vars(error)) if isinstance(error, ColumnNeeded) else problem

    @property
    def status(self) -> int:
        return _STATUS_OF[self._kind]

    def as_error(self) -> QuoteDispatchError:
        if self._kind is ColumnNeeded:
            return ColumnNeeded(self.message, self.role, self.candidates, self.doubts)
        return self._kind(self.message)

    @property
    def _kind(self) -> type[QuoteDispatchError]:
        return next((kind for kind in _STATUS_OF if kind.__name__ == self.error), QuoteDispatchError)
