"""What a person can say about a bill. Whatever is left out is found from the bill itself."""

from qd_tariff.records import Money, Record


class BillOptions(Record):
    worksheet: str | None = None
    # Columns, by their header's text. Several destination columns are read as one address, in this order.
    destination: list[str] = []
    weight: str | None = None
    amount: str | None = None
    date: str | None = None
    waybill: str | None = None
    # For weights that state no unit: kg, g, lb or oz.
    weight_unit: str | None = None
    # The column of the warehouse's own weights.
    own_weight: str | None = None
    # How much heavier the courier's weight may be, such as `0.2kg`. A bare number is in the bill's unit.
    tolerance: str | None = None
    # What was paid in advance for each waybill.
    prepaid: Money | None = None
