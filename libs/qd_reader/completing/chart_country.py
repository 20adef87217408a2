"""Whose postcodes a zone chart lists, where neither it nor the tariff's currency says."""

from qd_messages import say
from qd_reader.completing.inquiry import KEEP, Inquiry
from qd_recipe.questions import Question
from qd_recipe.sources import Stated
from qd_tariff.addresses import home_country
from qd_tariff.charges import ZoneEntry
from qd_text.places.mentions import EVERYWHERE

CHART_COUNTRY = "chart_country"


def with_country(entries: list[ZoneEntry], currency: Stated[str] | None, inquiry: Inquiry) -> list[ZoneEntry]:
    """The entries, with the country that a person names for the postcodes that have none."""
    first = next((entry for entry in entries if entry.postcodes and not entry.place), None)
    if not (first and currency) or home_country(currency.value):
        return entries
    answer = inquiry.ask(f"{CHART_COUNTRY}:", lambda topic: _question(first, topic))
    if answer is None:
        return entries
    country = {"place": EVERYWHERE if answer.value == KEEP else answer.value}
    return [
        entry.model_copy(update=country) if entry.postcodes and not entry.place else entry
        for entry in entries
    ]


def _question(entry: ZoneEntry, topic: str) -> Question:
    text = say("questions.chart_country", cell=entry.source)
    return Question(kind="destination", topic=topic, text=text, options=[KEEP], cells=[entry.source])
