"""The names that a parcel carries, such as `residential`, on which a charge may depend."""

import re
from collections.abc import Iterable

from qd_messages import Sentence, say
from qd_tariff.provisions import conditions_of
from qd_tariff.rows import Tariff
from qd_text.spelling import fold


def flag_key(name: str) -> str:
    """The same for `Saturday delivery` and `saturday_delivery`."""
    return re.sub(r"[\s_-]+", "", fold(name))


def flags_in(text: str) -> list[str]:
    """The flags of a cell such as `residential; signature`."""
    return [flag.strip() for flag in re.split("[,;|/、，；]", text) if flag.strip()]


def flags_of(*tariffs: Tariff) -> list[str]:
    return list({when.flag: None for tariff in tariffs for when in conditions_of(tariff) if when.flag})


def flag_remark(flags: Iterable[str], *tariffs: Tariff) -> Sentence | None:
    """A remark on flags that the tariff does not know, since a misspelt one would lower a price."""
    known = flags_of(*tariffs)
    unknown = [flag for flag in flags if flag_key(flag) not in map(flag_key, known)]
    if not unknown:
        return None
    if known:
        return say("rating.unknown_flags_among", names=unknown, known=known)
    return say("rating.unknown_flags", names=unknown)
