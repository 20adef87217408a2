"""How a draft says where a zone chart is, and what its columns hold.

{"worksheet": "Zones", "header": "A9:C9", "body": "A10:C922", "postcodes": "A", "zones": ["B", "C"]}
{"body": "A928:I936", "zones": ["A927"]}
"""

from typing import Annotated, Self

from pydantic import Field, model_validator

from qd_recipe.references import Area, Pointer, Spot
from qd_tariff.records import Record

Columns = Annotated[list[Pointer], Field(max_length=100)]


class Chart(Record):
    """One entry for each row of `body`. A folded chart is one `Chart` for each fold.

    With neither `places` nor `postcodes` it is a list: every cell of `body` holds places or postcodes, and
    `zones` is the one cell that names their zone.
    """

    # Empty for the product's own.
    worksheet: str = ""
    header: Area | None = None
    body: Area
    # The column of zones, or one for each service, of which the product's is chosen when it is read.
    zones: Columns = Field(min_length=1)
    # The columns that name each entry's place, such as its name and its code.
    places: Columns = []
    # Postcodes, prefixes or ranges; and where the ranges end, if that is a column of its own.
    postcodes: Pointer | None = None
    postcodes_to: Pointer | None = None
    # The country of the postcodes, where the chart does not name it.
    country: Annotated[str, Field(pattern="^[A-Z]{2}$")] | None = None
    # Columns, one for each service, that only tick where it is offered.
    offered: Columns = []
    # Columns that change nothing, such as a postcode's suburb or the transit time.
    labels: Columns = []
    # An entry with a remark has no zone.
    remarks: Columns = []

    @property
    def is_list(self) -> bool:
        return not (self.places or self.postcodes)

    @property
    def spots(self) -> list[Spot]:
        """The rectangles that it covers on its worksheet."""
        heading = [zone.spot for zone in self.zones] if self.is_list else []
        return [self.body.spot, *([self.header.spot] if self.header else []), *heading]

    @model_validator(mode="after")
    def _points_at_columns(self) -> Self:
        keys = [*self.places, *filter(None, (self.postcodes, self.postcodes_to))]
        zones = [] if self.is_list else self.zones
        if any(column.spot.top for column in (*keys, *zones, *self.offered, *self.labels, *self.remarks)):
            raise ValueError("a chart's zones, places and postcodes are columns, such as B")
        if self.is_list and not (len(self.zones) == 1 and self.zones[0].spot.top and self.zones[0].spot.left):
            raise ValueError("give places or postcodes; or, for a list, the one cell that names its zone")
        if self.postcodes_to and not self.postcodes:
            raise ValueError("postcodes_to goes with postcodes")
        return self
