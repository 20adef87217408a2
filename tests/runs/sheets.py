"""Small made-up quotes, as uploads."""

import io
import uuid

import PIL.Image
from openpyxl.drawing.image import Image

from quotedispatch import Account, Upload
from tests.sheets.files import saved, xlsx_book


def new_account():
    return Account(warehouse=uuid.uuid4().hex, express_type="STD", site="01")


def quote(month=5, *, zhejiang="5", first="首重1kg", notes=(), drop=()):
    title = f"示例快递 2026年{month}月 报价表" if month else "示例快递 报价表"
    prices = {"浙江": f"{zhejiang},1", "广东": "6,2", "四川": "7,3", "新疆": "15,12"}
    rows = [f"{place},{pair}" for place, pair in prices.items() if place not in drop]
    lines = [title, f"目的地,{first}（元）,续重（元/kg）", *rows, "", *notes]
    return Upload("quote.csv", "\n".join(lines).encode())


def workbook(beside=None, **first_prices):
    worksheets = {
        name: [("目的地", "首重1kg", "续重(元/kg)"), ("浙江", first_price, 1), ("广东", 6, 2)]
        for name, first_price in first_prices.items()
    }
    if beside:
        worksheets["说明"] = [[beside]]
    return Upload("book.xlsx", saved(xlsx_book(**worksheets)))


def as_workbook(upload, *, with_picture):
    """A CSV quote as an xlsx, perhaps with a picture that nothing can read."""
    book = xlsx_book(报价=[line.split(",") for line in upload.source.decode().splitlines()])
    if with_picture:
        picture = io.BytesIO()
        PIL.Image.new("RGB", (1, 60_000)).save(picture, "PNG")
        book["报价"].add_image(Image(picture), "F1")
    return Upload("quote.xlsx", saved(book))


def price(dispatch, run, to, weight, **options):
    return str(dispatch.rate(run.run_id, to, weight, **options).price)


def promoted(dispatch, account, sheet=None, **answers):
    result = dispatch.run(sheet or quote(), account=account)
    if answers:
        result = dispatch.answer(result.run_id, answers)
    assert dispatch.promote(result.run_id, by="tester").promoted
    return result


def in_force(timeline):
    return [
        (period.first_day and str(period.first_day), period.last_day and str(period.last_day), period.run_id)
        for period in timeline.periods
    ]
