"""Settings, read from `QUOTEDISPATCH_*` variables and checked at start."""

import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError

from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_tariff.records import Record

PREFIX = "QUOTEDISPATCH_"

Agent = Literal["extractor", "main", "auditor", "vision"]


def _written_as(pattern: str, refusal: Sentence) -> AfterValidator:
    def checked(text: str) -> str:
        if not re.fullmatch(pattern, text.strip()):
            raise ValueError(refusal)
        return text.strip()

    return AfterValidator(checked)


ModelName = Annotated[str, _written_as(r"[\w.-]+:\S+", say("environment.not_a_model"))]
Address = Annotated[str, _written_as(r"https?://\S+", say("environment.not_an_address"))]
Dollars = Annotated[Decimal, Field(ge=0)]
TokenPrices = Annotated[
    tuple[Dollars, Dollars, Dollars],
    BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given),
]


class EnvironmentSettings(Record):
    """Settings that are read from environment variables.

    Each field is the variable of its name, in capitals, after the prefix.
    """

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Self:
        given = {name: environment.get(PREFIX + name.upper()) for name in cls.model_fields}
        try:
            return cls.model_validate({name: value for name, value in given.items() if value})
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["ctx"]["error"].args[0] if first["type"] == "value_error" else first["msg"]
            variable = PREFIX + str(first["loc"][0]).upper()
            raise BadInput(say("environment.refused", variable=variable, cause=cause)) from None


class Settings(EnvironmentSettings):
    home: Path | None = None
    server: Address | None = None
    token: SecretStr | None = None

    model: ModelName | None = None
    base_url: Address | None = None
    extractor_model: ModelName | None = None
    extractor_base_url: Address | None = None
    main_model: ModelName | None = None
    main_base_url: Address | None = None
    auditor_model: ModelName | None = None
    auditor_base_url: Address | None = None
    vision_model: ModelName | None = None
    vision_base_url: Address | None = None
    auditor_temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    auditor_model_pass: bool = True
    prompts: Path | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    model_deadline_s: Annotated[float, Field(gt=0)] = 600
    # For a million tokens in, cached and out, on a model that has no list price.
    model_price: TokenPrices | None = None
    dump_payloads: Path | None = None

    max_rounds: Annotated[int, Field(ge=1)] = 6
    max_turns: Annotated[int, Field(ge=1)] = 24
    max_dissents: Annotated[int, Field(ge=1)] = 2
    max_cost_usd: Annotated[Decimal, Field(gt=0)] = Decimal(2)

    @property
    def home_folder(self) -> Path:
        if self.home:
            return self.home.expanduser()
        import platformdirs

        return platformdirs.user_data_path("quotedispatch", appauthor=False)

    @property
    def agents_with_models(self) -> list[Agent]:
        return [agent for agent in get_args(Agent) if self.model_of(agent)]

    def address_of(self, agent: Agent) -> str | None:
        """The address of the agent's model, or None for its provider's own.

        `base_url` is one provider's address, so no other provider's key is sent there.
        """
        own: str | None = getattr(self, f"{agent}_base_url")
        if agent == "auditor" and not self.auditor_model:
            own = own or self.main_base_url
        if own or not self.base_url:
            return own
        models = [self.model] if self.model else map(self.model_of, self.agents_with_models)
        providers = set(map(_provider, models))
        if len(providers) > 1:
            raise BadInput(say("environment.whose_address", count=len(providers)))
        return self.base_url if _provider(self.model_of(agent)) in providers else None

    def model_of(self, agent: Agent) -> str | None:
        main = self.main_model or self.model
        return {
            "extractor": self.extractor_model or self.model,
            "main": main,
            "auditor": (self.auditor_model or main) if self.auditor_model_pass else None,
            "vision": self.vision_model,
        }[agent]


def _provider(model: str | None) -> str:
    return (model or "").partition(":")[0].lower()
