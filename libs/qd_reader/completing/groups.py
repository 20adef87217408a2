"""Which neighbouring columns of money make one band, by their labels."""

from collections.abc import Iterator, Sequence

from qd_reader.completing.slots import BandSlot, MoneyColumn
from qd_text.phrases.prices import formulas


def open_kind(slot: BandSlot) -> object:
    """Equal for neighbouring slots that the labels may join into one band."""
    if not slot.is_open:
        return id(slot)
    band = slot.band
    pointers = (band.band, band.above, band.up_to, band.first_weight, band.step_weight, band.unit, band.dates)
    return slot.fee, pointers, band.stated


def grouped(run: Sequence[BandSlot]) -> Iterator[BandSlot]:
    columns = [slot.money["price"] for slot in run]
    for formula in formulas([money.label.label for money in columns]):
        money = {field: _summed([columns[at] for at in members]) for field, members in formula.items()}
        plain = [columns[at] for at in formula.get("price", ()) if columns[at].label.label.role != "handling"]
        parts = [columns[at] for at in formula.get("price", ()) if columns[at].label.label.role == "handling"]
        if len(plain) == 1 and parts and list(formula) == ["price"] and not _is_for_a_parcel(plain[0]):
            # Beside a 挂号费, a price that does not say what it is for may well be a rate.
            money = {"price": _summed(parts), "rate": plain[0]}
        yield run[0]._replace(money=money, band=run[min(min(members) for members in formula.values())].band)


def _is_for_a_parcel(money: MoneyColumn) -> bool:
    return "each_parcel" in money.label.label.cues


def _summed(columns: Sequence[MoneyColumn]) -> MoneyColumn:
    banded = next((money for money in columns if money.label.label.bounds), columns[0])
    return MoneyColumn([term for money in columns for term in money.sums], banded.label)


def is_loose(slot: BandSlot) -> bool:
    if not slot.is_open or slot.fee or len(slot.money) > 1:
        return False
    label = next(iter(slot.money.values())).label.label
    return (label.role == "handling" or "minimum" in slot.money) and not label.bounds


def with_starting_minimum(slots: list[BandSlot]) -> list[BandSlot]:
    """Before bands that are all rates, 起步价 is the least that they come to."""
    rates = [slot.money.get("rate") for slot in slots[1:] if not slot.fee]
    if not (
        rates and all(rate and rate.label.label.bounds for rate in rates) and _is_starting_price(slots[0])
    ):
        return slots
    return [slots[0]._replace(money={"minimum": slots[0].money["first_price"]}), *slots[1:]]


def with_registration(slot: BandSlot, registration: MoneyColumn) -> BandSlot:
    """The band with the 挂号费 that all bands share. Beside one, a plain number may be a rate."""
    price = slot.money.get("price")
    if slot.fee or list(slot.money) == ["step_price"]:
        return slot
    if price and list(slot.money) == ["price"] and not _is_for_a_parcel(price):
        return slot._replace(money={"price": registration, "rate": price})
    field = "first_price" if "first_price" in slot.money else "price"
    own = slot.money.get(field)
    return slot._replace(
        money=slot.money | {field: own._replace(sums=own.sums + registration.sums) if own else registration}
    )


def _is_starting_price(slot: BandSlot) -> bool:
    """起步价 with no weight."""
    label = slot.money["first_price"].label.label if list(slot.money) == ["first_price"] else None
    return (
        slot.is_open
        and label is not None
        and "starting" in label.cues
        and not (label.first_weight or label.bounds)
    )


def with_shared_parts(slots: list[BandSlot]) -> list[BandSlot]:
    """A minimum or a 挂号费 that names no band is not only for the rate that it happens to stand beside."""
    rates = [slot for slot in slots if slot.is_open and "rate" in slot.money and not slot.fee]
    shared = {
        field: money
        for slot in rates
        for field, money in slot.money.items()
        if field in ("price", "minimum") and not money.label.label.bounds
    }
    return [slot._replace(money=shared | slot.money) if slot in rates else slot for slot in slots]
