"""What the same parcels cost under several tariffs."""

from qd_messages import Sentence
from qd_tariff.records import Money, Record


class TariffCost(Record):
    run_id: str
    name: str
    priced: int
    # Of the parcels that it prices.
    total: Money
    # Of the parcels that every tariff prices, and how far that is above the first tariff's.
    common_total: Money
    change: Money
    # The parcels that no tariff prices lower. A tie goes to the earlier tariff.
    cheapest_for: int
    # Charges that are due but have no figure, and so are in no total.
    left_out: list[str]


class CostGroup(Record):
    """The parcels to one place, in one range of weight. The lists have an item for each tariff."""

    place: str
    weight: str
    parcels: int
    # None for a tariff that does not price all that any tariff does.
    totals: list[Money | None]
    # The index of the tariff with the lowest total, and how far that is below the next.
    cheapest: int | None
    saving: Money | None


class CostComparison(Record):
    currency: str
    parcels: int
    # How many parcels every tariff prices, and how many none does.
    common: int
    unpriced: int
    tariffs: list[TariffCost]
    # With each parcel at its lowest price.
    cheapest_total: Money
    # The ranges of weight, lightest first, and the groups, those of the busiest place first.
    weights: list[str]
    groups: list[CostGroup]
    cautions: list[Sentence]
