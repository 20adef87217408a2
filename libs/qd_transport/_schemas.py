"""JSON Schemas, fitted to what a server can take."""

from collections.abc import Callable, Iterator

from pydantic import JsonValue

from qd_transport._json import JsonObject, Node

# What OpenAI, Anthropic and Gemini can all enforce.
_STRICT_KEYWORDS = frozenset(
    {
        "type",
        "title",
        "description",
        "enum",
        "items",
        "anyOf",
        "properties",
        "required",
        "additionalProperties",
    }
)
_STRICT_UNIONS = 16

_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs")
_NESTED_SCHEMAS = ("items", "prefixItems", "additionalProperties", "propertyNames", "anyOf", "oneOf", "allOf")


class _Recursive(Exception):
    pass


def inlined(schema: JsonObject) -> JsonObject:
    """The schema with each `$ref` replaced by its definition. A recursive one is returned as it is."""
    definitions = Node(schema)["$defs"]

    def expand(part: JsonObject, within: tuple[str, ...]) -> JsonObject:
        name = Node(part)["$ref"].text.rpartition("/")[2]
        # A discriminator's mapping points into the definitions too.
        rest = _without(part, "$ref", "$defs", "discriminator")
        if not name:
            return _map_children(rest, lambda child: expand(child, within))
        if name in within or not definitions[name]:
            raise _Recursive
        return expand(definitions[name].fields | rest, (*within, name))

    try:
        return expand(schema, ())
    except _Recursive:
        return schema


def without_patterns(schema: JsonObject) -> JsonObject:
    """The schema without its `pattern` keywords.

    Servers that compile a schema into a grammar each reject some regular expressions.
    """
    return _map_children(_without(schema, "pattern"), without_patterns)


def is_strict(schema: JsonObject) -> bool:
    """Whether it is made of closed objects whose fields are all required, with no bounds or references."""
    parts = list(_walk(schema))
    return (
        schema.get("type") == "object"
        and sum("anyOf" in part for part in parts) <= _STRICT_UNIONS
        and all(map(_is_strict_part, parts))
    )


def _is_strict_part(part: JsonObject) -> bool:
    if not part.keys() <= _STRICT_KEYWORDS or not part.keys() & {"type", "anyOf"}:
        return False
    required = {name.text for name in Node(part)["required"]}
    closed = part.get("additionalProperties") is False and required == Node(part)["properties"].fields.keys()
    return closed or part.get("type") != "object"


def _walk(schema: JsonObject) -> Iterator[JsonObject]:
    children: list[JsonObject] = []

    def collect(child: JsonObject) -> JsonObject:
        children.append(child)
        return child

    _map_children(schema, collect)
    yield schema
    for child in children:
        yield from _walk(child)


def _map_children(schema: JsonObject, change: Callable[[JsonObject], JsonObject]) -> JsonObject:
    def apply(value: JsonValue) -> JsonValue:
        if isinstance(value, list):
            return [apply(item) for item in value]
        return change(value) if isinstance(value, dict) else value

    changed = dict(schema)
    for keyword, value in schema.items():
        if keyword in _NAMED_SCHEMAS:
            changed[keyword] = {name: apply(child) for name, child in Node(value).fields.items()}
        elif keyword in _NESTED_SCHEMAS:
            changed[keyword] = apply(value)
    return changed


def _without(schema: JsonObject, *keywords: str) -> JsonObject:
    return {keyword: value for keyword, value in schema.items() if keyword not in keywords}
