"""The province or city of each of many addresses. Only their starts are read, of which there are few."""

import polars as pl

from qd_sheets.columns import per_value
from qd_text.places.mentions import find_places
from qd_text.spelling import fold

# A Chinese address as far as its city, for polars to extract.
TO_CITY = r"^(\p{Han}[\p{Han} ]{1,16}?(?:市|盟|县|自治州|地区))"
# Enough of an address to name its province or city: 黑龙江省, 乌鲁木齐.
_START = 4


def provinces_of(addresses: pl.Series, priced_as: pl.Series) -> pl.Series:
    """Each address's province. Outside China, the tariff's own destination, such as a zone."""
    return per_value(addresses.str.head(_START), _province, pl.String).fill_null(priced_as)


def city_of(address: str) -> str | None:
    places = [place for mention in find_places(fold(address)) for place in mention.places]
    return next((place.name for place in places if place.kind == "city"), None)


def _province(start: str) -> str | None:
    places = [place for mention in find_places(fold(start))[:1] for place in mention.places]
    if len(places) != 1 or places[0].kind not in ("province", "city", "district"):
        return None
    return (places[0].name, *places[0].within)[-1]
