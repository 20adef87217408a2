"""Bills made up from a tariff."""

import io
from datetime import date

import openpyxl

from qd_bills.basis import Basis, BillTariff
from qd_bills.check import check_bill
from qd_bills.options import BillOptions
from tests.tariff.tariffs import domestic, price

TARIFF = domestic()
HEADER = "运单号,日期,目的省,目的市,重量(kg),运费"
PLACES = [
    ("江苏省", "南京市"),
    ("浙江省", "杭州市"),
    ("广东省", "广州市"),
    ("广东省", "深圳市"),
    ("北京", "北京市"),
    ("海南省", "三亚市"),
    ("新疆", "哈密市"),
]


def right_lines(of=TARIFF):
    """Each place at three weights on ten days: [waybill, date, province, city, kilograms, amount]."""
    parcels = [
        (day, *place, grams) for day in range(1, 11) for place in PLACES for grams in (500, 2500, 7200)
    ]
    return [
        [
            f"WB{number:06}",
            date(2026, 6, day),
            province,
            city,
            grams / 1000,
            float(price(of, province + city, grams)),
        ]
        for number, (day, province, city, grams) in enumerate(parcels)
    ]


def with_extra(extra):
    return [[*line[:5], round(line[5] + extra(*line), 2)] for line in right_lines()]


def as_csv(lines, header=HEADER):
    return "\n".join([header, *(",".join(map(str, line)) for line in lines)]).encode()


def workbook(hidden=(), **worksheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def checked(content, priced_by=TARIFF, lists=(), habits=None, **options):
    """`priced_by` is a tariff or a basis."""
    basis = priced_by if isinstance(priced_by, Basis) else Basis([BillTariff(priced_by)])
    shipments = [(f"list-{number}.csv", one) for number, one in enumerate(lists, 1)]
    return check_bill(
        basis, ("bill.csv", content), BillOptions(**options), shipments=shipments, habits=habits
    )


def parts(report):
    return {str(part.name): float(part.amount) for part in report.statement.parts}
