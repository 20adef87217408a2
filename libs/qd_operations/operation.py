"""How an operation is declared. Its HTTP routes, the remote client and the Python API all follow from it."""

from collections.abc import Callable, Coroutine, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Self, TypeVar, overload

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Work = Callable[Concatenate[Any, Parameters], Coroutine[Any, Any, Result]]


@dataclass(frozen=True, eq=False)
class Route:
    """Where an operation is served. `qd_gateway.slots` says where in a request each parameter goes."""

    method: Literal["GET", "POST", "DELETE"]
    path: str
    _: KW_ONLY
    # Its id in the OpenAPI document, if that is not the operation's name.
    name: str = ""
    status: int = 200
    # A POST that changes nothing, which a read-only token may send.
    reads: bool = False
    # Parameters that have another name in the request.
    names: Mapping[str, str] = field(default_factory=dict)
    # Parameters of a POST that go in the query.
    query: tuple[str, ...] = ()
    account_in_body: bool = False
    # The record that a download holds when it is JSON.
    json_reply: type | None = None
    # For an operation with several routes: the optional parameters that this one requires, or lacks.
    needs: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


class Performer:
    """Has operations, and does their work itself. A client overrides `_perform` to have it done elsewhere."""

    def _perform(self, operation: "Operation[..., Any]", /, *args: Any, **kwargs: Any) -> Any:
        return operation.work(self, *args, **kwargs)


class BlockingPerformer(Performer):
    """Tells a type checker that its operations return their results, and are not awaited."""


class Operation(Generic[Parameters, Result]):
    """A method whose calls go through its performer's `_perform`."""

    def __init__(self, work: Work[Parameters, Result], routes: tuple[Route, ...]) -> None:
        @wraps(work)
        def method(performer: Performer, /, *args: Any, **kwargs: Any) -> Any:
            return performer._perform(self, *args, **kwargs)

        self.work, self.routes, self.name = work, routes, work.__name__
        self.__doc__ = work.__doc__
        self._method = method

    @overload
    def __get__(self, performer: None, owner: type) -> Self: ...
    @overload
    def __get__(self, performer: BlockingPerformer, owner: type) -> Callable[Parameters, Result]: ...
    @overload
    def __get__(
        self, performer: Performer, owner: type
    ) -> Callable[Parameters, Coroutine[Any, Any, Result]]: ...
    def __get__(self, performer: Performer | None, owner: type) -> object:
        return self if performer is None else MethodType(self._method, performer)


def operation(*routes: Route) -> Callable[[Work[Parameters, Result]], Operation[Parameters, Result]]:
    """Declares an operation. The gateway reads its annotations, so they must be importable at run time."""
    return lambda work: Operation(work, routes)


def operations_of(kind: type[Performer]) -> list[Operation[..., Any]]:
    members = [member for base in kind.__mro__ for member in vars(base).values()]
    return [member for member in members if isinstance(member, Operation)]
