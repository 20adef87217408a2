"""A person corrects a cell, as if mending the sheet."""

import pytest

from quotedispatch import BadInput
from tests.runs.sheets import new_account, price, quote


def test_a_mistyped_price_is_corrected_and_the_correction_enters_no_asset(dispatch):
    asked = dispatch.run(quote(zhejiang="4..5"), account=(account := new_account()))
    mended = dispatch.answer(asked.run_id, {"cell:B3": "4.5"}, by="clerk")
    assert (mended.status, price(dispatch, mended, "浙江", "1kg")) == ("converged", "4.50")
    dispatch.promote(mended.run_id, by="clerk")
    assert dispatch.asset(account).asset.lesson.answers == []
    assert dispatch.run(quote(6, zhejiang="4..5"), account=account).questions


def test_a_converged_run_is_read_again_with_a_corrected_cell(dispatch):
    mended = dispatch.answer(dispatch.run(quote()).run_id, {"cell:b3": "5.5"}, by="clerk")
    assert (mended.status, price(dispatch, mended, "浙江", "1kg")) == ("converged", "5.50")


@pytest.mark.parametrize("key", ["cell:", "cell:3B", "cell:Nowhere!B3"])
def test_a_correction_of_no_cell_is_refused(dispatch, key):
    with pytest.raises(BadInput):
        dispatch.answer(dispatch.run(quote()).run_id, {key: "5.5"})


def test_a_given_currency_wins_and_a_doubtful_one_is_refused(dispatch):
    assert dispatch.run(quote(), currency="hkd").tariff.currency == "HKD"
    with pytest.raises(BadInput, match="not one currency"):
        dispatch.run(quote(), currency="$")
