"""What may be said about a file of parcels, and what its prices come to. Nothing here is slow to import."""

from qd_tariff.records import Money, Record


class ParcelOptions(Record):
    """How to read a list of parcels.

    Each column is named by its header, and is found without it where there is no doubt.
    """

    # Several make one address, the widest place first.
    destination: list[str] = []
    postcode: str | None = None
    weight: str | None = None
    # For weights that state none, such as `kg`.
    weight_unit: str | None = None
    date_column: str | None = None
    size: str | None = None
    length: str | None = None
    width: str | None = None
    height: str | None = None
    flags: str | None = None
    # A margin on each price, in order: `10%`, or an amount such as `0.50`.
    markup: list[str] = []

    def named(self) -> dict[str, list[str]]:
        """The headers that were given, by role."""
        roles = ("postcode", "weight", "size", "length", "width", "height", "flags")
        headers = {role: getattr(self, role) for role in roles} | {"date": self.date_column}
        return {"destination": self.destination} | {role: [one] for role, one in headers.items() if one}


class Subtotal(Record):
    parcels: int
    priced: int
    freight: Money
    price: Money
    # Before the markup, where there is one.
    cost: Money | None = None


class ParcelTotals(Subtotal):
    currency: str
    # How many priced parcels lack each set of charges that has no figure.
    left_out: dict[str, int] = {}
    # By the cell that chose each line's account, where a column did.
    by_account: dict[str, Subtotal] = {}
