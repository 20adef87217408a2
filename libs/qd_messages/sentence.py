"""A message for a person, which can be worded in any language."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

from qd_messages.language import Language, current_language
from qd_messages.templates import template

if TYPE_CHECKING:
    from pydantic_core import CoreSchema
    from pydantic_core.core_schema import SerializationInfo

_VERBATIM, _JOINED = "general.verbatim", "general.joined"
_BETWEEN_ITEMS: dict[Language, str] = {"en": ", ", "zh": "、"}


class Sentence(str):
    """As a `str` it is the English wording, which logs, models and programs get.

    Put it inside another as a value of `say`: an f-string would keep only the English.
    In a record's JSON it is worded in the current language. With `round_trip=True`, as the store and the
    bus write it, it keeps its code and values.
    """

    code: str
    values: Mapping[str, object]

    def __new__(cls, code: str, values: Mapping[str, object], english: str | None = None) -> Self:
        sentence = super().__new__(cls, _worded(code, values, "en") if english is None else english)
        sentence.code, sentence.values = code, values
        return sentence

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.code, self.values, str(self))

    def worded(self, language: Language | None = None) -> str:
        """The text in this language; by default, in the current one."""
        language = language or current_language()
        if language == "en":
            return str(self)
        try:
            return _worded(self.code, self.values, language)
        except KeyError:
            # It was stored by a release whose catalogue had another code or other values.
            return str(self)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: type, _handler: object) -> "CoreSchema":
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(
            _validated,
            json_schema_input_schema=core_schema.str_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(_serialized, info_arg=True),
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, _schema: object, _handler: object) -> dict[str, str]:
        return {"type": "string"}


def say(code: str, /, **values: object) -> Sentence:
    """The catalogue's message. A value is a sentence, a list, or anything that `str` shows as wanted."""
    return Sentence(code, {name: _as_value(value) for name, value in values.items()})


def verbatim(text: str) -> Sentence:
    """Words that have no translation: a sheet's, a model's, a person's or another program's."""
    return text if isinstance(text, Sentence) else Sentence(_VERBATIM, {"text": text}, text)


def joined(sentences: Iterable[str], between: str = " ") -> Sentence:
    """Several sentences as one."""
    return Sentence(_JOINED, {"parts": list(sentences), "between": between})


def _as_value(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_as_value(item) for item in value]
    return value if isinstance(value, str | int) else str(value)


def _worded(code: str, values: Mapping[str, Any], language: Language) -> str:
    if code == _JOINED:
        return str(values["between"]).join(str(_shown(part, language)) for part in values["parts"])
    shown = {name: _shown(value, language) for name, value in values.items()}
    return template(code, language).format_map(shown)


def _shown(value: object, language: Language) -> object:
    if isinstance(value, list):
        return _BETWEEN_ITEMS[language].join(str(_shown(item, language)) for item in value)
    return value.worded(language) if isinstance(value, Sentence) else value


def _serialized(text: str, info: "SerializationInfo") -> object:
    return _stored(text) if info.round_trip else verbatim(text).worded()


def _stored(value: object) -> object:
    if isinstance(value, list):
        return [_stored(item) for item in value]
    if not isinstance(value, Sentence):
        return value
    if value.code == _VERBATIM:
        return str(value)
    values = {name: _stored(inner) for name, inner in value.values.items()}
    return {"code": value.code, "values": values, "english": str(value)}


def _restored(value: object) -> object:
    match value:
        case {"code": str(code), "values": dict(values), "english": str(english)}:
            return Sentence(code, {name: _restored(inner) for name, inner in values.items()}, english)
        case list():
            return [_restored(item) for item in value]
    return value


def _validated(value: object) -> Sentence:
    restored = _restored(value)
    if not isinstance(restored, str):
        raise ValueError("a message is text, or a code with values")
    return verbatim(restored)
