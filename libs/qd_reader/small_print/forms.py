"""A restatement as a form: places, a kind, which number of the clause, and dates."""

from datetime import date
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from qd_errors import BadInput
from qd_messages import say
from qd_tariff.records import Record

FormKind = Literal[
    "ignore",
    "fee",
    "fee_per_kg",
    "reduction",
    "percentage",
    "percentage_off",
    "factor",
    "minimum",
    "price",
    "not_served",
    "weight_limit",
    "first_weight",
    "step",
    "same_as",
    "words",
]
# Each kind in the words that the grammar reads, so that a form and a typed answer take one path.
_WORDS: dict[FormKind, str] = {
    "ignore": "ignore",
    "fee": "加收 {number}元/票",
    "fee_per_kg": "加收 {number}元/kg",
    "reduction": "每票减 {number}元",
    "percentage": "加收 {number}%",
    "percentage_off": "优惠 {number}%",
    "factor": "运费 {number}倍",
    "minimum": "最低收费 {number}元",
    "price": "{number}元/票",
    "not_served": "不发",
    "weight_limit": "限重 {value}",
    "first_weight": "首重 {value}",
    "step": "续重 {value}",
    "same_as": "同 {value}",
    "words": "{value}",
}


class ClauseForm(Record):
    # The clause, by its item's topic or by its cell.
    topic: str = ""
    cell: str = ""
    kind: FormKind
    # With none, it is for everywhere, or for the entry that the clause stands in.
    places: list[Annotated[str, Field(pattern="^[^;；。#@\n]{1,80}$")]] = Field(default=[], max_length=300)
    # Which number of the item's text is the figure, from 1.
    number: int | None = Field(default=None, ge=1, le=999)
    # A weight with its unit, the place that it is priced as, or a typed restatement.
    value: str = Field(default="", max_length=2000)
    first_day: date | None = None
    last_day: date | None = None


class FormWords(NamedTuple):
    cell: str
    topic: str
    words: str


def read_forms(text: str) -> list[FormWords]:
    """Each form of a JSON list, as the words that say the same."""
    try:
        forms = TypeAdapter(list[ClauseForm]).validate_json(text if text.startswith("[") else f"[{text}]")
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise BadInput(say("small_print.bad_form", field=where[:60], fault=fault["msg"])) from None
    return [FormWords(form.cell, form.topic, _words(form)) for form in forms]


def _words(form: ClauseForm) -> str:
    template = _WORDS[form.kind]
    for field in ("number", "value"):
        if f"{{{field}}}" in template and not getattr(form, field):
            raise BadInput(say("small_print.form_lacks", field=field, kind=form.kind))
    if form.kind == "ignore":
        return template
    days = [f"自{form.first_day}起" if form.first_day else "", f"至{form.last_day}" if form.last_day else ""]
    said = template.format(number=f"#{form.number}", value=form.value)
    return f"{''.join(days)} {'、'.join(form.places)} {said}".strip()
