import csv
import io
import json
from datetime import date

import openpyxl
import pytest

from qd_errors import BadInput
from qd_tariff.export import export, exported
from qd_tariff.rows import Note, Tariff
from qd_tariff.table import WIDTH, compact_table, width_of
from qd_text.places.gazetteer import gazetteer
from qd_text.units import POUND
from tests.tariff.tariffs import domestic, fee, flat, stepped, tariff

HOSTILE = tariff(
    flat("=1+1", 0, None, 2),
    fee("\x1b[31m江苏\u202e", "@cmd\x07", "-1"),
    notes=[Note(cell="A9", text="=2+2", reason="x")],
)


def test_equal_prices_share_a_line_and_columns_align():
    assert compact_table(domestic()).splitlines() == [
        "Prices in CNY, effective 2026-05-01",
        "",
        "            ≤1kg  1kg-3kg  >3kg",
        "江苏, 浙江  2     3.3      3 + 0.6/1kg",
        "广东        2.2   4        3 + 1.5/1kg",
        "广东深圳    2.5   4.5      3 + 1.5/1kg",
        "北京        2.3   4.2      3 + 1.5/1kg",
        "",
        "      ≤3kg                     >3kg",
        "海南  4.5 first 1kg + 2.5/1kg  previous + 3.5/1kg",
        "",
        "      any weight",
        "新疆  15 first 1kg + 12/1kg",
        "",
        "+ 加收 for 北京: 1",
        "",
        "Not served: 香港",
    ]


def test_many_bands_run_down():
    rows = [
        flat(f"Zone {zone}", POUND * n, POUND * (n + 1), 10 * zone + n)
        for zone in range(1, 11)
        for n in range(150)
    ]
    lines = compact_table(tariff(*rows)).splitlines()
    assert len(lines) == 153
    assert lines[-1].split()[:3] == ["149lb-150lb", "159", "169"]
    assert len(compact_table(tariff(*rows), most_lines=30).splitlines()) == 33


def test_many_countries_stay_within_the_width():
    names = sorted({place.name for place in gazetteer().codes.values()})
    text = compact_table(
        tariff(*(stepped(name, 0, 0, f"0.{6 + n % 4}", step=1) for n, name in enumerate(names)))
    )
    assert max(map(width_of, text.splitlines())) <= WIDTH
    assert len(text.splitlines()) < 60
    assert all(name in text for name in names)


def test_no_control_character_reaches_a_terminal():
    assert all(line.isprintable() for line in compact_table(HOSTILE).split("\n"))


def test_json_holds_the_whole_tariff():
    document = json.loads(export(exported(domestic(), run_id="r1", on=date(2026, 5, 1)), "json"))
    assert document.pop("run_id") == "r1"
    assert (document["details"][0]["limit_top"], document["details"][0]["base_amount"]) == (1000, "2")
    assert Tariff.model_validate(document) == domestic()


def test_csv_has_a_line_for_each_row_and_no_formula():
    freight, charge = csv.DictReader(
        io.StringIO(export(exported(HOSTILE, run_id="r1", on=date(2026, 5, 1)), "csv").decode())
    )
    assert (freight["destination"], freight["limit_top"], freight["served"]) == ("'=1+1", "", "true")
    assert (charge["fee_name"], charge["base_amount"], charge["currency"]) == ("'@cmd\x07", "-1", "CNY")


def test_xlsx_has_numbers_and_no_formula():
    book = openpyxl.load_workbook(
        io.BytesIO(export(exported(HOSTILE, run_id="r1", on=date(2026, 5, 1)), "xlsx"))
    )
    assert (book["Tariff"]["A2"].value, book["Tariff"]["E2"].value, book["Notes"]["B2"].value) == (
        "=1+1",
        2,
        "=2+2",
    )
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


def test_another_form_is_refused():
    with pytest.raises(BadInput, match="json, csv or xlsx"):
        export(exported(domestic(), run_id="r1", on=date(2026, 5, 1)), "pdf")
