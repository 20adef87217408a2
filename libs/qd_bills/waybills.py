"""Waybills as keys, so that one number matches however a spreadsheet has spelled it."""

import polars as pl

from qd_sheets.columns import per_value
from qd_text.spelling import fold

_PLAIN = r"^[A-Z1-9][A-Z0-9]*[0-9][A-Z0-9]*$"
# Excel shows a long number as 7.73012E+14, and a CSV saved from it has lost the other digits.
_LOST_DIGITS = r"^[0-9](?:[.,][0-9]+)?E\+[0-9]+$"
_ROUNDED_OFF = r"^[0-9]{6,}0{5}$"


def waybill_keys(texts: pl.Series) -> pl.Series:
    """Null where the cell cannot tell one parcel from another, as with `-`, `无` or `7.73012E+14`."""
    is_odd = ~texts.str.contains(_PLAIN).fill_null(True)
    keys = (
        texts.clone().scatter(is_odd.arg_true(), _respelled(texts.filter(is_odd))) if is_odd.any() else texts
    )
    # Saved again as a workbook, numbers that lost their digits end in zeros, and several are the same.
    zeros = keys.filter(keys.str.ends_with("00000").fill_null(False))
    rounded = zeros.filter(zeros.str.contains(_ROUNDED_OFF) & zeros.is_duplicated()).unique()
    return keys.set(keys.is_in(rounded.implode()).fill_null(False), None) if len(rounded) else keys


def _respelled(texts: pl.Series) -> pl.Series:
    is_ascii = texts.str.len_bytes() == texts.str.len_chars()
    folded = per_value(texts.set(is_ascii, None), fold, pl.String).fill_null(texts)
    text = pl.first().str.to_uppercase().str.strip_chars("'‘’`\" \t=")
    key = text.str.replace(r"\.00?$", "").str.replace_all(r"[\s,.'-]", "").str.strip_chars_start("0")
    is_usable = key.str.contains("[0-9]") & ~key.str.contains(r"\p{Han}|:") & ~text.str.contains(_LOST_DIGITS)
    return folded.to_frame().select(pl.when(is_usable).then(key)).to_series()
