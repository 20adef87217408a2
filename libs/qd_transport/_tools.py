"""Tools, and what happens around a call of one."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError

from qd_promptkit import Event, Trigger
from qd_transport._errors import Misconfigured, ToolError
from qd_transport._json import JsonObject, Node
from qd_transport._messages import Message, ToolCall, ToolSpec
from qd_transport._output import problems_in, schema_of

T = TypeVar("T")
Arguments = TypeVar("Arguments", bound=BaseModel)

_TRIGGER_BY_FLAG = {"reads_file": Trigger.FILE_READ, "changes_file": Trigger.FILE_CHANGED}


@dataclass(frozen=True)
class Tool:
    """A function that a model may call.

    `run` may be async. Sessions read the `metadata` flags needs_permission, reads_file, changes_file.
    """

    name: str
    description: str
    parameters: JsonObject
    run: Callable[[JsonObject], str | Awaitable[str]]
    metadata: Mapping[str, object] = field(default_factory=dict)

    @classmethod
    def typed(
        cls,
        name: str,
        description: str,
        arguments: type[Arguments],
        run: Callable[[Arguments], str | Awaitable[str]],
        metadata: Mapping[str, object] | None = None,
    ) -> Self:
        """A tool whose schema comes from a pydantic type, and which runs only on valid arguments."""

        def validate_and_run(given: JsonObject) -> str | Awaitable[str]:
            try:
                valid = arguments.model_validate_json(Node(given).json)
            except ValidationError as error:
                raise ToolError(f"Invalid arguments: {problems_in(error)}") from None
            return run(valid)

        return cls(name, description, schema_of(arguments), validate_and_run, metadata or {})


@dataclass(frozen=True)
class Hooks:
    """Functions that run around each call of a tool.

    Each may be async. `before_tool` may raise ToolError, and `after_tool` may replace the result.
    """

    before_tool: Callable[[Tool, ToolCall], Awaitable[None] | None] | None = None
    after_tool: Callable[[Tool, ToolCall, str], str | Awaitable[str | None] | None] | None = None
    permit: Callable[[Tool, ToolCall], bool | Awaitable[bool]] | None = None


class Toolbox:
    def __init__(self, tools: Sequence[Tool], hooks: Hooks) -> None:
        self.hooks = hooks
        self.specs = tuple(
            ToolSpec(name=tool.name, description=tool.description, parameters=tool.parameters)
            for tool in tools
        )
        self._tools = {tool.name: tool for tool in tools}
        if len(self._tools) < len(tools):
            raise Misconfigured("Two tools have the same name.")

    async def answer(self, call: ToolCall, notify: Callable[[Event], None]) -> Message:
        try:
            text, failed = await self._run(call, notify), False
        except ToolError as error:
            text, failed = str(error), True
        notify(Event(Trigger.TOOL_RESULT, call.name, {"result": text, "is_error": failed}))
        return Message(role="tool", text=text, call_id=call.id, tool_name=call.name, is_error=failed)

    async def _run(self, call: ToolCall, notify: Callable[[Event], None]) -> str:
        tool = self._tools.get(call.name)
        if tool is None:
            raise ToolError(f"There is no tool called {call.name!r}.")
        arguments = Node.parse(call.arguments or "{}").value
        if not isinstance(arguments, dict):
            raise ToolError("The arguments are not a valid JSON object.")
        if tool.metadata.get("needs_permission"):
            notify(Event(Trigger.PERMISSION_WAIT, tool.name, arguments))
            permitted: bool = await _settled(self.hooks.permit(tool, call) if self.hooks.permit else False)
            if not permitted:
                raise ToolError("Permission was not given.")
        if self.hooks.before_tool:
            await _settled(self.hooks.before_tool(tool, call))
        result: str = await _settled(tool.run(arguments))
        for flag, trigger in _TRIGGER_BY_FLAG.items():
            if tool.metadata.get(flag):
                notify(Event(trigger, tool.name, arguments))
        replaced = (
            await _settled(self.hooks.after_tool(tool, call, result)) if self.hooks.after_tool else None
        )
        return result if replaced is None else replaced


async def _settled(value: T | Awaitable[T]) -> T:
    return await value if inspect.isawaitable(value) else value
