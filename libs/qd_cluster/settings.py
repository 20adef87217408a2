"""What a service needs beyond the settings that it shares with the embedded mode."""

from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from qd_messages import say
from qd_runtime.settings import EnvironmentSettings


def _starting(scheme: str, other: str) -> AfterValidator:
    def checked(url: SecretStr) -> SecretStr:
        if not url.get_secret_value().startswith((scheme, other)):
            raise ValueError(say("environment.wrong_scheme", scheme=scheme, other=other))
        return url

    return AfterValidator(checked)


class ClusterSettings(EnvironmentSettings):
    nats_url: Annotated[SecretStr, _starting("nats://", "tls://")]
    mongo_url: Annotated[SecretStr, _starting("mongodb://", "mongodb+srv://")]
    redis_url: Annotated[SecretStr, _starting("redis://", "rediss://")]

    # Commands that call a model, in hand at once in one process.
    concurrency: Annotated[int, Field(ge=1, le=1000)] = 16
    # Workbooks and pictures being read at once in one process.
    file_workers: Annotated[int, Field(ge=1, le=64)] = 3
    max_tries: Annotated[int, Field(ge=1, le=20)] = 5
    # The wait before the second try. It doubles for each one after.
    retry_seconds: Annotated[float, Field(gt=0, le=600)] = 2
    # How long a process may be silent before its messages go to another.
    ack_wait_seconds: Annotated[float, Field(ge=0.5, le=600)] = 15
    drain_seconds: Annotated[float, Field(gt=0, le=3600)] = 120

    file_days: Annotated[float, Field(gt=0, le=36_500)] = 7
    event_days: Annotated[float, Field(ge=1, le=36_500)] = 90

    health_host: str = "127.0.0.1"
    # Any free port by default, so that replicas can share a machine.
    health_port: Annotated[int, Field(ge=0, le=65_535)] = 0
