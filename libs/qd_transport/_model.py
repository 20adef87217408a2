"""Which model to call, where, and with what key."""

import re
from collections.abc import Mapping
from typing import Self, TypedDict, Unpack

import httpx
from pydantic import Field, SecretStr, ValidationError

from qd_transport._errors import Misconfigured
from qd_transport._json import FrozenModel, JsonObject
from qd_transport._output import problems_in
from qd_transport._prices import list_price
from qd_transport._providers import PROVIDERS, Quirks, quirks_of
from qd_transport._usage import Price

_HEADER_NAME = re.compile(r"[\w-]+", re.ASCII)
# Anything shorter is a placeholder or a version, and hiding it would only garble the text around it.
_SHORTEST_SECRET = 6


class Options(TypedDict, total=False):
    temperature: float | None
    max_tokens: int | None
    deadline_s: float
    retries: int
    body: JsonObject
    price: Price


class Model(FrozenModel):
    """A model and the way to reach it.

    Made by `Model.named`. The key and the headers are left out of its repr and its JSON.
    """

    provider: str
    name: str
    base_url: str
    key: SecretStr = Field(SecretStr(""), exclude=True, repr=False)
    headers: dict[str, SecretStr] = Field({}, exclude=True, repr=False)
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, gt=0)
    deadline_s: float = Field(600, gt=0)
    retries: int = Field(2, ge=0)
    body: JsonObject = {}
    price: Price | None = None

    @classmethod
    def named(
        cls,
        spec: str,
        keys: Mapping[str, str] | None = None,
        *,
        base_url: str | None = None,
        key: str | None = None,
        headers: Mapping[str, str] | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """`spec` is `provider:model`. Without `key`, the provider's usual variable is read from `keys`."""
        provider, name = _split(spec)
        quirks = quirks_of(provider, name)
        key = key or next(filter(None, map((keys or {}).get, quirks.key_variables)), "")
        if quirks.needs_key and not key.strip() and not base_url:
            raise Misconfigured(f"{provider} needs a key: set {' or '.join(quirks.key_variables)}.")
        fields = {
            "provider": provider,
            "name": name,
            "base_url": _address(base_url or quirks.base_url, provider),
            "key": _header_value(key, "The key"),
            "headers": _headers(headers or {}),
            "price": list_price(f"{provider}:{name}"),
        }
        try:
            return cls.model_validate({**fields, **options})
        except ValidationError as error:
            raise Misconfigured(f"Bad setting for {provider}:{name}: {problems_in(error)}") from None

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def quirks(self) -> Quirks:
        return quirks_of(self.provider, self.name)

    def redact(self, text: str) -> str:
        """Hide the key and the headers' values, which providers like to quote in their errors."""
        for secret in (self.key, *self.headers.values()):
            token = secret.get_secret_value().rpartition(" ")[2]
            if len(token) >= _SHORTEST_SECRET:
                text = text.replace(token, "[hidden]")
        return text


def _split(spec: str) -> tuple[str, str]:
    provider, _, name = (part.strip() for part in spec.partition(":"))
    if not name:
        raise Misconfigured("A model is written as provider:model, such as deepseek:deepseek-flash.")
    known = re.sub(r"[\s._-]", "", provider.lower()).replace("openaicompatible", "compatible")
    if known not in PROVIDERS:
        raise Misconfigured(f"Unknown provider {provider!r}. Known: {', '.join(PROVIDERS)}.")
    return known, name


def _address(text: str, provider: str) -> str:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise Misconfigured(f"{provider} needs a base URL such as http://localhost:8000/v1.")
    if url.userinfo or url.query or url.fragment:
        raise Misconfigured("A base URL holds no password or query. Give a secret as the key or a header.")
    return str(url).rstrip("/")


def _headers(headers: Mapping[str, str]) -> dict[str, str]:
    if not all(map(_HEADER_NAME.fullmatch, headers)):
        raise Misconfigured("A header's name may hold only letters, digits and hyphens.")
    return {name.lower(): _header_value(value, f"Header {name}") for name, value in headers.items()}


def _header_value(value: str, what: str) -> str:
    value = value.strip()
    if not (value.isascii() and value.isprintable()):
        raise Misconfigured(f"{what} has a line break or a character that is not ASCII.")
    return value
