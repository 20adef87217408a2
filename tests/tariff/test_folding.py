import csv
import io
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from qd_tariff import rules
from qd_tariff.charges import SizeRange, Weighing, ZoneEntry
from qd_tariff.export import export, exported
from qd_tariff.folding import NotFoldable
from qd_tariff.wording import show_price, show_row
from tests.tariff.tariffs import charge, flat, postcodes, stepped, tariff

JUNE = date(2026, 6, 1)
JIANGSU = stepped("江苏", 1000, 4, 1)
CHART = [ZoneEntry(zone="Zone 1", place="Japan", source="B2"), ZoneEntry(zone="Zone 1", place="Thailand")]
LONG = charge("long", "amount", 9, sizes=[SizeRange(measure="longest", above=120)])


def for_wms(of, **more):
    return exported(of, run_id="r", on=JUNE, **more)


def rows_of(*charges, **more):
    found = for_wms(tariff(JIANGSU, charges=list(charges), **more))
    assert [violation for violation in rules.check(found) if not violation.warning] == []
    return [f"{show_row(row)}: {show_price(row)}" for row in found.details]


def test_a_percentage_goes_into_the_rows_unrounded():
    assert rows_of(charge("tax", "percentage", "0.065")) == ["江苏, any weight: 4.26 first 1kg + 1.065/1kg"]


def test_a_minimum_becomes_a_band():
    assert rows_of(charge("least", "minimum", "6.5")) == [
        "江苏, ≤3kg: 6.5",
        "江苏, >3kg: 4 first 1kg + 1/1kg",
    ]


def test_a_dated_percentage_becomes_a_dated_fee():
    assert rows_of(charge("fuel", "percentage", "0.1", valid_from=JUNE)) == [
        "江苏, any weight: 4 first 1kg + 1/1kg",
        "江苏 fuel from 2026-06-01, any weight: 0.4 first 1kg + 0.1/1kg",
    ]


def test_a_place_that_is_spared_a_fee_gets_a_fee_of_nothing():
    assert rows_of(charge("peak", "amount", 2, except_places=["江苏苏州"]))[1:] == [
        "江苏 peak, any weight: 2",
        "江苏苏州, any weight: 4 first 1kg + 1/1kg",
        "江苏苏州 peak, any weight: 0",
    ]


def test_days_without_a_figure_get_no_price_rather_than_a_low_one():
    fuel = [
        charge("fuel", "amount", 1, valid_to=JUNE),
        charge("fuel", "amount", None, valid_from=date(2026, 6, 2)),
    ]
    assert rows_of(*fuel)[0] == "江苏 until 2026-06-01, any weight: 4 first 1kg + 1/1kg"
    local = charge("peak", "amount", None, places=["江苏苏州"], valid_from=date(2026, 6, 2))
    assert "江苏苏州 from 2026-06-02, any weight: not served" in rows_of(local)


@pytest.mark.parametrize(
    ("of", "cause"),
    [
        (tariff(JIANGSU, charges=[charge("fuel", "percentage", None)]), "fuel has no figure"),
        (tariff(JIANGSU, charges=[charge("remote", "amount", 1, postcodes=[postcodes("21")])]), "postcode"),
        (tariff(JIANGSU, weighing=[Weighing(round_up_to=300)]), "rounded up"),
        (
            tariff(
                flat("Zone 1", 0, None, 5), zones=CHART, charges=[charge("a", "amount", 1, places=["Japan"])]
            ),
            "zone",
        ),
    ],
)
def test_rows_that_would_misprice_are_refused_unless_asked_for_as_freight(of, cause):
    with pytest.raises(NotFoldable, match=cause):
        for_wms(of)
    alone = for_wms(of, freight_only=True)
    assert (alone.details, alone.charges, alone.freight_only) == (of.details, of.charges, True)


def test_zones_and_the_other_charges_are_exported_beside_the_rows():
    tax = charge("tax", "percentage", "0.1")
    found = for_wms(tariff(flat("Zone 1", 0, None, 5), zones=CHART, charges=[LONG, tax]))
    assert (found.charges, found.folded_charges, found.details[0].base_amount) == (
        [LONG],
        [tax],
        Decimal("5.5"),
    )
    zones, charges = (
        list(csv.DictReader(io.StringIO(export(found, "csv", table).decode())))
        for table in ("zones", "charges")
    )
    assert (zones[0]["place_code"], zones[0]["zone"], zones[0]["source"]) == ("JP", "Zone 1", "B2")
    assert [(one["name"], one["in_rows"], one["condition"]) for one in charges] == [
        ("tax", "true", ""),
        ("long", "false", "longest side >120cm"),
    ]
    assert openpyxl.load_workbook(io.BytesIO(export(found, "xlsx"))).sheetnames == [
        "Tariff",
        "Notes",
        "Zones",
        "Charges",
    ]


def test_each_row_has_its_places_code():
    names = ["广东", "广东深圳", "Germany", "Zone 2", "all others"]
    assert [flat(name, 0, None, 1).place_code for name in names] == ["440000", "440300", "DE", "", ""]
