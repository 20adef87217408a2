"""What notices mean for a tariff: fees once accepted, and cautions until then."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from qd_notices.notice import Adjustment, Notice
from qd_tariff.addresses import Destinations, Unplaced
from qd_tariff.rows import Row, Tariff
from qd_text.places.mentions import ALL_OTHERS, place_named
from qd_text.weights import KILOGRAM


def _step(tariff: Tariff) -> Decimal:
    """A change per kilogram goes by the gram where the freight does, and by whole kilograms elsewhere."""
    steps = {row.increment_weight for row in tariff.details if row.increment_weight and not row.is_strip_fee}
    return Decimal(1) if steps == {1} else Decimal(KILOGRAM)


def _fee_rows(notice: Notice, step: Decimal) -> Iterator[Row]:
    for adjustment in notice.adjustments:
        numbers = {"base_amount": adjustment.per_parcel or Decimal(0)}
        if adjustment.per_kg:
            price = adjustment.per_kg * step / KILOGRAM
            numbers |= {"base_weight": Decimal(0), "increment_weight": step, "increment_price": price}
        for place in adjustment.places:
            fee = Row(
                destination=place,
                is_strip_fee=True,
                fee_name=f"notice {notice.id}",
                valid_from=adjustment.valid_from,
                valid_to=adjustment.valid_to,
                sources=dict.fromkeys(numbers, f"picture:{notice.id}"),
            )
            yield fee.model_copy(update=numbers)


def with_notices(tariff: Tariff, notices: Sequence[Notice]) -> Tariff:
    """Each accepted notice is one named fee, so two notices add up and one is never charged twice."""
    accepted = {notice.id: notice for notice in notices if notice.state == "accepted"}
    fees = [row for notice in accepted.values() for row in _fee_rows(notice, _step(tariff))]
    names = {fee.fee_name for fee in fees}
    return tariff.model_copy(
        update={"details": [row for row in tariff.details if row.fee_name not in names] + fees}
    )


def _may_reach(places: list[str], destination: str) -> bool:
    if ALL_OTHERS in places:
        return True
    try:
        lineages = Destinations(places, "CNY").lineages(destination)
    except Unplaced:
        return True
    # A parcel for 广东 may be going to 深圳.
    around = {name for place in places for name in place_named(place).within}
    return any(lineage[0] in around or set(lineage) & set(places) for lineage in lineages)


def _may_apply(adjustment: Adjustment, destination: str | None, on: date | None) -> bool:
    in_force = on is None or (adjustment.valid_from or date.min) <= on <= (adjustment.valid_to or date.max)
    changes = bool(adjustment.per_parcel or adjustment.per_kg)
    return changes and in_force and (destination is None or _may_reach(adjustment.places, destination))


def cautions(notices: Sequence[Notice], destination: str | None, on: date | None) -> list[str]:
    """A sentence for each open notice that may change this price. None stands for any place, or any day."""
    found = []
    for notice in notices:
        name = f"Notice {notice.id} (the picture at {notice.anchor})"
        if notice.state == "unread":
            found.append(f"{name} has not been read, and may change prices.")
        elif notice.state == "pending" and (
            not notice.adjustments or any(_may_apply(one, destination, on) for one in notice.adjustments)
        ):
            found.append(f"{name} may apply. It is not charged until a person accepts it.")
    return list(dict.fromkeys(found))
