"""Sheets whose headers are invented words, and what a clerk points at to finish each."""

import csv
import re
from decimal import Decimal
from itertools import cycle
from typing import NamedTuple

import openpyxl

INVENTED = ("蘑菇", "Zorp", "青蛙", "Quill", "灯笼", "Vumble", "松鼠", "Krendy", "海豚", "Plonk")


class Lesson(NamedTuple):
    # The cells whose words are replaced, and the areas of prices.
    headers: str
    prices: str
    # Each is an area, the button that says what it is, and perhaps words to type.
    marks: list[tuple[str, ...]]
    # By the kind of question. The small print is waved through.
    answers: dict[str, str] = {}


class MadeUp(NamedTuple):
    rows: list[list]
    lesson: Lesson
    # A destination, grams and the price.
    parcels: list[tuple[str, int, str]]


TITLE = ["示例快递 2026年5月 报价表（单位：元）"]
MADE_UP = {
    "first and further prices": MadeUp(
        [TITLE, ["?"] * 3, ["北京", 8, 3], ["上海", 7, 2], ["广东", 9, 4], ["新疆", 15, 12]],
        Lesson("A2 B2 C2", "B3:C6", [("B3:B6", "First price", "2kg"), ("C3:C6", "Further price", "500g")]),
        [("北京", 2000, "8"), ("上海", 2600, "11"), ("新疆", 2001, "27")],
    ),
    "bands across": MadeUp(
        [
            TITLE,
            ["?"] * 4,
            ["江苏、浙江", 2, 3, 4.5],
            ["山东", 2.5, 3.5, 5],
            ["四川", 3, 4, 6],
            ["海南", 5, 7, 9],
        ],
        Lesson(
            "A2 B2 C2 D2",
            "B3:D6",
            [("B3:B6", "Price", "0-1kg"), ("C3:C6", "Price", "1-3kg"), ("D3:D6", "Price", "3-5kg")],
        ),
        [("浙江", 1000, "2"), ("山东", 1001, "3.5"), ("海南", 5000, "9"), ("海南", 5001, "")],
    ),
    "places across": MadeUp(
        [TITLE, ["?", "北京", "天津", "河北", "山西"], ["?", 10, 11, 12, 13], ["?", 2, 2.5, 3, 3.5]],
        Lesson("A2 A3 A4", "B3:E4", [("B3:E3", "First price", "500g"), ("B4:E4", "Further price", "500g")]),
        [("北京", 400, "10"), ("山西", 1200, "20")],
    ),
    "weights down, by zone": MadeUp(
        [
            ["Rates in USD"],
            ["?", "Zone 1", "Zone 2", "Zone 3"],
            *([weight, 5.25 + weight, 6.5 + weight, 8.75 + 2 * weight] for weight in range(1, 7)),
        ],
        Lesson("A2", "B3:D8", [("A3:A8", "Weight band", "lb")]),
        [("Zone 1", 450, "6.25"), ("Zone 3", 1000, "14.75"), ("Zone 2", 3000, "")],
    ),
    "a row for each band": MadeUp(
        [
            TITLE,
            ["?"] * 4,
            *(["英国", "0-2kg", 65, 18], ["英国", "2-5kg", 60, 20]),
            *(["德国", "0-2kg", 75, 21], ["德国", "2-5kg", 70, 24]),
        ],
        Lesson("A2 B2 C2 D2", "C3:D6", [("C3:C6", "Rate per kg"), ("D3:D6", "Price")], {"step_weight": "1g"}),
        [("英国", 500, "50.5"), ("德国", 3000, "234")],
    ),
}

FROM_THE_CORPUS = {
    "domestic/dom-09.xlsx": Lesson(
        "B4 C4 D4 G4 H4 I4",
        "C5:D20 H5:I19",
        [
            ("C5:C20", "First price"),
            ("D5:D20", "Further price"),
            ("H5:H19", "First price"),
            ("I5:I19", "Further price"),
        ],
    ),
    "domestic/dom-14.xlsx": Lesson(
        "A3 A4 A5 A6", "B5:AF6", [("B5:AF5", "First price", "500g"), ("B6:AF6", "Further price", "500g")]
    ),
    "domestic/dom-17.xlsx": Lesson(
        "C5 D5 H5",
        "D7:H14",
        [("D6:G6", "Weight band", "g"), ("H7:H14", "Further price", "100g")],
    ),
    "real/usps-ground-advantage-2025.csv": Lesson("B2 B4", "C5:K40", [("B5:B40", "Weight band", "lb")]),
    "wild/yuntu-excerpt.xlsx": Lesson(
        "A1 D1 E1 F1",
        "E2:F18",
        [("E2:E18", "Rate per kg"), ("F2:F18", "Price")],
        {"first_weight": "0kg"},
    ),
}


def workbook_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def workbook_at(path):
    if path.suffix == ".xlsx":
        return openpyxl.load_workbook(path)
    return workbook_of(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def disguise(book, lesson):
    for address, word in zip(lesson.headers.split(), cycle(INVENTED)):
        book.active[address] = word


def double_prices(book, lesson):
    cells = [cell for area in lesson.prices.split() for row in book.active[area] for cell in row]
    for cell in cells:
        if isinstance(cell.value, str):
            cell.value = re.sub(r"\d+(\.\d+)?", lambda number: str(2 * Decimal(number[0])), cell.value)
        elif cell.value:
            cell.value *= 2
