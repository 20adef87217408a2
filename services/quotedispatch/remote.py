"""The operations, done by a gateway. Each takes its parameters from the embedded one."""

import inspect
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel

from qd_errors import BadInput, NotAllowed, NotFound
from qd_gateway.tokens import Grant, Issued, Role
from qd_gateway.wire import BillChecked, RatedTable
from qd_operations.bills import CheckedBill
from qd_operations.operations import Operations
from qd_operations.prices import PricedParcels
from qd_operations.results import Promotion, RunResult
from qd_operations.upload import File
from qd_runtime.accounts import Account
from qd_runtime.events import Event
from qd_runtime.settings import Settings
from qd_sheets.cells import Picture
from quotedispatch.connection import Connection, Fields

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Embedded = Callable[Concatenate[Operations, Parameters], Coroutine[Any, Any, Result]]
Remote = Callable[Concatenate["RemoteOperations", Parameters], Coroutine[Any, Any, Result]]

# The parameters that have another name in a request.
_SENT_AS = {"on": "date", "form": "format"}
# Long enough for the replay of a rule.
_TIMEOUT = httpx.Timeout(3600, connect=10)


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator["RemoteOperations"]:
    token = settings.token.get_secret_value().strip() if settings.token else ""
    if not (token and token.isascii() and token.isprintable()):
        raise NotAllowed("a gateway needs its token in QUOTEDISPATCH_TOKEN")
    try:
        address = httpx.URL(settings.server or "")
    except httpx.InvalidURL as error:
        raise BadInput(f"QUOTEDISPATCH_SERVER: {error}") from None
    async with httpx.AsyncClient(
        base_url=address,
        headers={"Authorization": f"Bearer {token}"},
        timeout=_TIMEOUT,
        # A proxy of the environment's would see the token, and cannot reach this machine's loopback.
        trust_env=address.host not in ("localhost", "127.0.0.1", "::1"),
    ) as client:
        yield RemoteOperations(client)


def _like(
    operation: Embedded[Parameters, Result],
) -> Callable[[Callable[..., Awaitable[Result]]], Remote[Parameters, Result]]:
    """The method gets every argument by name, except `by`: the gateway records the token's name instead."""

    def decorate(method: Callable[..., Awaitable[Result]]) -> Remote[Parameters, Result]:
        @wraps(operation)
        async def call(
            self: "RemoteOperations", /, *args: Parameters.args, **kwargs: Parameters.kwargs
        ) -> Result:
            given = inspect.signature(operation).bind(self, *args, **kwargs)
            given.apply_defaults()
            given.arguments.pop("by", None)
            return await method(**given.arguments)

        return call

    return decorate


def _routed(
    operation: Embedded[Parameters, Result], method: str, route: str, *, in_body: bool = False
) -> Remote[Parameters, Result]:
    """The arguments that the route does not name go in the query, or else in a JSON body."""

    async def ask(self: "RemoteOperations", **given: Any) -> Result:
        path = _path(*(given.pop(step[1:-1]) if "{" in step else step for step in route.split("/")[1:]))
        query, body = (None, _fields(given)) if in_body else (_fields(given), None)
        reply: type[Result] = inspect.signature(operation).return_annotation
        return await self._ask(reply, method, path, query, json=body)

    return _like(operation)(ask)


class RemoteOperations(Connection):
    show = _routed(Operations.show, "GET", "/runs/{run}")
    runs = _routed(Operations.runs, "GET", "/runs")
    answer = _routed(Operations.answer, "POST", "/runs/{run}/answers", in_body=True)
    cancel = _routed(Operations.cancel, "POST", "/runs/{run}/cancel")
    resume = _routed(Operations.resume, "POST", "/runs/{run}/resume")
    withdraw = _routed(Operations.withdraw, "POST", "/runs/{run}/withdraw")
    decide_notice = _routed(Operations.decide_notice, "POST", "/runs/{run}/notices/{notice}", in_body=True)
    review = _routed(Operations.review, "GET", "/runs/{run}/review")
    recipe = _routed(Operations.recipe, "GET", "/runs/{run}/recipe")
    sheet = _routed(Operations.sheet, "GET", "/runs/{run}/sheet")
    rate = _routed(Operations.rate, "GET", "/runs/{run}/rate")
    export = _routed(Operations.export, "GET", "/runs/{run}/export")
    diff = _routed(Operations.diff, "GET", "/runs/{new}/diff")
    assets = _routed(Operations.assets, "GET", "/accounts")
    history = _routed(Operations.history, "GET", "/accounts/history")
    asset = _routed(Operations.asset, "GET", "/accounts/asset")
    roll_back = _routed(Operations.roll_back, "POST", "/accounts/rollback")
    revoke = _routed(Operations.revoke, "POST", "/accounts/revoke")
    current = _routed(Operations.current, "GET", "/accounts/current")
    rules = _routed(Operations.rules, "GET", "/rules")
    replay_rule = _routed(Operations.replay_rule, "POST", "/rules/{rule}/replay")
    decide_rule = _routed(Operations.decide_rule, "POST", "/rules/{rule}/{decision}")
    examples = _routed(Operations.examples, "GET", "/examples")

    @_like(Operations.submit)
    async def submit(
        self, sheet: File, recipe: str | bytes | Mapping[str, object] | None, **given: Any
    ) -> RunResult:
        if recipe is not None:
            from qd_recipe.draft import parse_recipe, recipe_json

            given["recipe"] = recipe_json(parse_recipe(recipe))
        return await self._ask(RunResult, "POST", "/runs", form=_fields(given), files={"sheet": sheet})

    def events(self, run: str, *, after: int = 0) -> AsyncGenerator[Event, None]:
        return self._follow(_path("runs", run, "events"), after)

    async def picture(self, run: str, notice: str) -> Picture:
        content = await self._ask(bytes, "GET", _path("runs", run, "notices", notice, "picture"))
        shown = next(known for known in (await self.show(run)).notices if known.id == notice)
        return Picture(shown.anchor, shown.media_type, content)

    @_like(Operations.rate_parcels)
    async def rate_parcels(self, run: str, parcels: File, **given: Any) -> PricedParcels:
        path = _path("runs", run, "rates")
        table = await self._ask(RatedTable, "POST", path, _fields(given), files={"parcels": parcels})
        return PricedParcels(table.csv.encode(), table.cautions)

    @_like(Operations.check_bill)
    async def check_bill(
        self, priced_by: str | Account, bill: File, workbook: bool, **given: Any
    ) -> CheckedBill:
        if progress := given.pop("progress"):
            progress("Sending the bill to the gateway, which checks it")
        if isinstance(priced_by, Account):
            path, query = "/accounts/check-bill", {**dict(priced_by), "workbook": workbook}
        else:
            path, query = _path("runs", priced_by, "check-bill"), {"workbook": workbook}
        checked = await self._ask(BillChecked, "POST", path, query, form=_fields(given), files={"bill": bill})
        return CheckedBill(checked.report, checked.workbook_base64)

    @_like(Operations.promote)
    async def promote(self, run: str, **given: Any) -> Promotion:
        files = {name: file for name in ("golden", "bill") if (file := given.pop(name))}
        if len(files) > 1:
            raise BadInput("give a golden file or a bill, not both")
        if "bill" not in files:
            del given["bill_options"]
        body = {"form": _fields(given), "files": files} if files else {"json": _fields(given)}
        return await self._ask(Promotion, "POST", _path("runs", run, "promote", *files), None, **body)

    async def make_token(self, name: str, role: Role) -> Grant:
        return await self._ask(Grant, "POST", "/tokens", json={"name": name, "role": role})

    async def tokens(self) -> list[Issued]:
        return await self._ask(list[Issued], "GET", "/tokens")

    async def revoke_token(self, name: str) -> Issued:
        return await self._ask(Issued, "DELETE", _path("tokens", name))


def _path(*names: str) -> str:
    """A name is one step of the path, and may not lead to another route."""
    if stray := [name for name in names if "/" in name or not name.strip(". ")]:
        raise NotFound(f"nothing is named {stray[0][:40]!r}")
    return "".join(f"/{quote(name, errors='replace')}" for name in names)


def _fields(arguments: Fields) -> Fields:
    """A record, such as an account or a parcel, is sent as its own fields."""
    fields: dict[str, Any] = {}
    for name, value in arguments.items():
        if isinstance(value, BaseModel):
            fields |= value.model_dump(exclude_defaults=True)
        else:
            fields[_SENT_AS.get(name, name)] = dict(value) if isinstance(value, Mapping) else value
    return fields
