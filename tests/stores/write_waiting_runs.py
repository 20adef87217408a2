"""Keeps a store of release 0.2.0 with runs that wait on each kind of question, and some confirmed ones.

It was run once, by that release: `python tests/stores/write_waiting_runs.py`.
"""

import gzip
import io
import json
import tempfile
from pathlib import Path

import openpyxl

from quotedispatch import Account, QuoteDispatch, Upload

FOLDER = Path(__file__).parent / "format-1"
TITLE, HEADER, ROWS = (
    "示例快递 2026年5月 报价表",
    "目的地,首重1kg,续重(元/kg)",
    ["江苏,4,1", "广东,6,2.5", "新疆,15,12"],
)
TABLE = [TITLE, HEADER, *ROWS]
BARE = [TITLE, "目的地,首重,续重(元/kg)", *ROWS]
FEE = "江苏单带费：首重0.5元，续重0.1元/kg。"

# Each name's worksheets, and what its owner answers, in turn.
WAITING = {
    "first_weight": ({"报价": BARE}, ["3kg"]),
    "half_answered": ({"报价": [*BARE, "", FEE]}, ["1kg", "3kg"]),
    "step_weight": ({"报价": [TITLE, "目的地,首重1kg,续重", *ROWS]}, ["500g"]),
    "unit": (
        {"Rates": ["Rates from 2026-05-01 (USD)", "Weight,Zone 2,Zone 3", "1,5,6", "2,6,7", "3,7,8"]},
        ["1lb"],
    ),
    "basis": (
        {"报价": [TITLE, "目的地,0-1kg,1-3kg,3kg以上", "江苏,4,5,3", "广东,6,7,4", "新疆,15,20,12"]},
        ["per weight"],
    ),
    "note_ignored": ({"报价": [*TABLE, "", "新疆那边看情况收5块"]}, ["ignore"]),
    "note_restated": ({"报价": [*TABLE, "", "广东那边多要2块"]}, ["广东 加收 2元/票"]),
    "column": ({"报价": [TITLE, f"{HEADER},杂项", *(f"{row},0.3" for row in ROWS)]}, ["add"]),
    "zero": ({"报价": [*TABLE, "西藏,0,0"]}, ["ignore"]),
    "twice": ({"报价": [*TABLE, "广东,7,3"]}, ["last"]),
    "place": ({"报价": [*TABLE, "东北偏远片,9,5"]}, ["黑龙江"]),
    "table": (
        {"报价": [TITLE, "标快", HEADER, *ROWS, "", "特惠", HEADER, "江苏,3,1", "广东,5,2", "新疆,14,11"]},
        ["特惠"],
    ),
    "worksheet": ({"甲": TABLE, "乙": [TITLE, HEADER, "江苏,3,1", "广东,5,2", "新疆,14,11"]}, ["乙"]),
    "other_worksheet": ({"报价": TABLE, "说明": ["广东加收1元/票"]}, ["ignore"]),
}
# Release 0.2.0 reads all but the first wrongly, and asks nothing.
CONFIRMED = {
    "right": TABLE,
    "ended": ["示例快递 报价表 2026年11月1日-11月15日", HEADER, *ROWS],
    "misdated": ["示例快递 报价表 2029年第二季度", HEADER, *ROWS],
    "unasked": [*TABLE, "", "新疆翻一番"],
}
PARCELS = [
    (place, weight)
    for place in ("江苏", "广东", "新疆", "黑龙江", "西藏", "Zone 3")
    for weight in ("800g", "4.2kg")
]


def workbook(name, worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, lines in worksheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line.split(","))
    book.save(saved := io.BytesIO())
    return Upload(f"{name}.xlsx", saved.getvalue())


def prices(dispatch, run):
    return [[place, weight, str(dispatch.rate(run.run_id, place, weight).price)] for place, weight in PARCELS]


def answered(dispatch, run, texts):
    for text in texts:
        run = dispatch.answer(run.run_id, {run.questions[0].key: text})
    return run


def fill(dispatch):
    """What each run comes to in this release. A twin of each waiting run is answered and confirmed."""
    kept = {}
    for name, (worksheets, texts) in WAITING.items():
        sheet, account = workbook(name, worksheets), Account(warehouse=name, express_type="STD", site="01")
        waiting = answered(dispatch, dispatch.run(sheet), texts[:-1])
        (question,) = waiting.questions
        twin = answered(dispatch, dispatch.run(sheet, account=account), texts)
        dispatch.promote(twin.run_id, by="office")
        kept[name] = {
            "waiting": waiting.run_id,
            "answers": {question.key: texts[-1]},
            "confirmed": twin.run_id,
            "prices": prices(dispatch, twin),
        }
    for name, lines in CONFIRMED.items():
        account = Account(warehouse=name, express_type="STD", site="01")
        run = dispatch.run(workbook(name, {"报价": lines}), account=account)
        dispatch.promote(run.run_id, by="office")
        kept[name] = {"confirmed": run.run_id, "prices": prices(dispatch, run)}
    return kept


if __name__ == "__main__":
    assert not (FOLDER / "waiting-sqlite.gz").exists(), "a kept store is never written again"
    with tempfile.TemporaryDirectory() as home:
        with QuoteDispatch(home) as opened:
            contents = fill(opened)
        store = (Path(home) / "quotedispatch.sqlite").read_bytes()
    (FOLDER / "waiting-contents.json.gz").write_bytes(gzip.compress(json.dumps(contents).encode(), mtime=0))
    (FOLDER / "waiting-sqlite.gz").write_bytes(gzip.compress(store, mtime=0))
