"""`.env`: what `make up` leaves there, and the user's own lines, which it keeps."""

import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

from deploy.installation import write_private

SETTING = re.compile(r"QUOTEDISPATCH_\w+|\w+_API_(KEY|TOKEN)|(HTTPS?|NO)_PROXY")
_GENERATED = re.compile(
    r"QUOTEDISPATCH_(SERVER|TOKEN|HOME|PORT|HEALTH_PORT|(NATS|MONGO|REDIS|PUBLISHER|DASHBOARD|OPERATOR)_URL)"
)


def user_settings(env_file: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """The settings and model keys that the services are to have. The shell's win over the file's."""
    given = {**dotenv_values(env_file), **environment}
    return {
        name: value
        for name, value in given.items()
        if value and SETTING.fullmatch(name) and not _GENERATED.fullmatch(name)
    }


def write_env_file(env_file: Path, variables: Mapping[str, str]) -> None:
    lines = env_file.read_text(encoding="utf-8").splitlines() if env_file.exists() else []
    kept = [line for line in lines if line.partition("=")[0].removeprefix("export ").strip() not in variables]
    write_private(env_file, "\n".join([*kept, *(f"{name}={value}" for name, value in variables.items()), ""]))
