"""A file that is given to confirm a run."""

import pytest

from qd_runtime.embedded.files import MemoryFiles
from quotedispatch import Account, BadInput, QuoteDispatch, Upload, speaking

ACCOUNT = Account(warehouse="W1", express_type="STD", site="S001")
QUOTE = Upload("may.csv", "目的地,首重1kg,续重(元/kg)\n江苏,4,1\n广东,6,2.5".encode())


def bill(*lines):
    return Upload("bill.csv", "\n".join(["运单号,目的地,重量(kg),运费", *lines]).encode())


def test_a_bill_is_not_kept_whatever_comes_of_it(monkeypatch):
    kept, put = [], MemoryFiles.put

    async def watched(files, name, source):
        kept.append(files._files)
        await put(files, name, source)

    with QuoteDispatch() as dispatch:
        run_id = dispatch.run(QUOTE, account=ACCOUNT).run_id
        monkeypatch.setattr(MemoryFiles, "put", watched)
        with pytest.raises(BadInput):
            dispatch.promote(run_id, bill=bill())
        assert not dispatch.promote(run_id, bill=bill("WB1,江苏,2,9")).promoted
        assert dispatch.promote(run_id, bill=bill("WB1,江苏,2,5", "WB2,广东,2,8.5")).promoted
        assert not any("运单号".encode() in source for source in kept[0].values())


def test_the_report_is_in_the_language_of_whoever_gave_the_bill(dispatch):
    run_id = dispatch.run(QUOTE, account=ACCOUNT).run_id
    with speaking("zh"):
        report = dispatch.promote(run_id, bill=bill("WB1,江苏,2,9", "WB2,西藏,1,9")).report
        differences = " ".join(text.worded() for text in report.differences)
    assert "任意重量" in differences
    assert "price" not in differences
