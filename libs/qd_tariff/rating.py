"""The price of one parcel, with its working."""

import datetime
from decimal import Decimal

from qd_messages import Sentence, verbatim
from qd_tariff import formula
from qd_tariff.amounts import Measured
from qd_tariff.breakdown import BAD_SIZE, BAD_WEIGHT, breakdown_of
from qd_tariff.charge_wording import show_name
from qd_tariff.flags import flag_key, flag_remark
from qd_tariff.formula import SIZE_PLACES, WEIGHT_PLACES, decimal, whole
from qd_tariff.records import Grams, Money, Record
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Schedules
from qd_tariff.working import Step, working_of
from qd_text.weights import HEAVIEST_GRAMS


class Parcel(Record):
    destination: str
    weight_g: Grams
    postcode: str = ""
    date: datetime.date | None = None
    size_cm: tuple[Decimal, Decimal, Decimal] | None = None
    # Names that a charge may depend on, such as `residential`.
    flags: list[str] = []


class Rating(Record):
    """A price, or the reason why there is none."""

    price: Money | None
    # The freight rows alone, without fees and charges.
    freight: Money | None = None
    currency: str
    # The names of charges that are due but have no figure.
    left_out: list[Sentence] = []
    reason: Sentence = verbatim("")
    charged_weight_g: Grams
    # The tariff's destination that gave the freight.
    destination: str | None = None
    working: list[Step] = []


class Rater:
    def __init__(self, tariff: Tariff) -> None:
        self.tariff = tariff
        self._schedules = Schedules(tariff)

    def rate(self, parcel: Parcel) -> Rating:
        """A parcel with no date is priced on the tariff's effective date."""
        if fault := _fault_of(parcel):
            currency = self.tariff.currency
            return Rating(price=None, currency=currency, reason=fault, charged_weight_g=parcel.weight_g)
        placement = self._schedules.find(parcel.destination, parcel.date, parcel.postcode)
        measured = _measured(parcel)
        parts = breakdown_of(placement, measured)
        working = working_of(parts, measured, placement.provisions)
        if parts.cents is not None and (remark := flag_remark(parcel.flags, self.tariff)):
            working.append(Step(text=remark))
        return Rating(
            price=None if parts.cents is None else decimal(parts.cents, 2),
            freight=None if parts.cents is None else decimal(formula.cents(parts.freight), 2),
            currency=self.tariff.currency,
            left_out=[] if parts.cents is None else [*map(show_name, parts.left_out)],
            reason=parts.reason or verbatim(""),
            charged_weight_g=formula.trimmed(parts.weight, WEIGHT_PLACES),
            destination=placement.schedule.destination or None,
            working=working,
        )


def _fault_of(parcel: Parcel) -> Sentence | None:
    if not 0 < parcel.weight_g <= HEAVIEST_GRAMS or not whole(parcel.weight_g, WEIGHT_PLACES):
        return BAD_WEIGHT
    for side in parcel.size_cm or ():
        if not 0 < side <= formula.LONGEST_SIDE_CM or not whole(side, SIZE_PLACES):
            return BAD_SIZE
    return None


def _measured(parcel: Parcel) -> Measured[int]:
    shortest, second, longest = sorted(
        whole(side, SIZE_PLACES) for side in parcel.size_cm or [Decimal(0)] * 3
    )
    flags = {*map(flag_key, parcel.flags)}
    weight = whole(parcel.weight_g, WEIGHT_PLACES)
    return Measured(weight, longest, second, shortest, lambda flag: flag_key(flag) in flags)
