"""The currencies that a sheet names."""

from collections.abc import Iterable
from functools import cached_property

from qd_recipe.grammar.passages import passage_of
from qd_recipe.grammar.words import Words
from qd_sheets.cells import Cell
from qd_text.spelling import fold

_SIGNS = {
    "USD": Words(r"美元 美金 us\$", "usd dollars?"),
    "EUR": Words("欧元 €", "eur euros?"),
    "GBP": Words("英镑 £", "gbp"),
    "HKD": Words(r"港币 港元 hk\$", "hkd"),
    "JPY": Words("日元", "jpy"),
    "AUD": Words(r"澳[元币] (?<![a-z])au?\$", "aud"),
    "CAD": Words(r"加币 加拿大元 (?<![a-z])ca?\$", "cad"),
    "SGD": Words(r"新加坡元 新币 (?<![a-z])s\$", "sgd"),
    "TWD": Words(r"新?台币 nt\$", "twd ntd"),
    "NZD": Words(r"新西兰元 纽币 nz\$", "nzd"),
    "CNY": Words("人民币 (?<![美欧港日单澳大坡兰])元(?![旦宵]) 块(?=[钱/]|$) ¥", "rmb cny yuan"),
}
_CODE = Words("", "aed brl chf czk dkk huf idr inr krw mxn myr nok pln rub sar sek thb vnd zar")
# Some are words too (Hong Kong SAR), so a code counts only where a currency would stand.
_BY_CODE = Words(rf"(?:(?<=\bin_)|(?<=[(:/\d])|(?<=[:\d]_)){_CODE} {_CODE}(?=_?[\d/]) ^{_CODE}$")
_DOLLAR_SIGN = Words(r"(?<![a-z])\$")
_DOLLARS = ("USD", "HKD", "AUD", "CAD", "SGD", "TWD", "NZD", "MXN")
_AMOUNT = Words("M")
# In these, 12.500 is twelve and a half thousand.
WITHOUT_CENTS = ("HUF", "IDR", "JPY", "KRW", "VND")


def is_a_currency(text: str) -> bool:
    return any(signs.fills(fold(text)) for signs in (*_SIGNS.values(), _BY_CODE, _DOLLAR_SIGN))


def _named(text: str) -> list[str]:
    folded = fold(text)
    signed = [code for code, signs in _SIGNS.items() if signs.within(folded)]
    return signed + [code.upper() for code in _BY_CODE.pattern.findall(folded)]


def _stated(text: str) -> list[str]:
    """Apart from its amounts, which may be limits for customs or claims."""
    return _named(str(passage_of(text).without(_AMOUNT))) if _named(text) else []


class Currencies:
    """What each cell of a sheet names. A bare $ is the one dollar that the sheet states, or else USD."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self.worded = [cell for cell in cells if not cell.text.replace(".", "").isdigit()]

    @cached_property
    def _dollar(self) -> str:
        stated = {code for cell in self.worded for code in _stated(cell.text) if code in _DOLLARS}
        return stated.pop() if len(stated) == 1 else "USD"

    def of_price(self, cell: Cell) -> list[str]:
        has_sign = _DOLLAR_SIGN.within(fold(cell.text))
        return [*_named(cell.text), *([self._dollar] if has_sign else [])]

    def of_note(self, cell: Cell) -> list[str]:
        """In Chinese, a foreign amount is no word on what the prices are in."""
        named = self.of_price(cell)
        if not (named and any(letter >= "一" for letter in cell.text) and passage_of(cell.text).all("M")):
            return named
        return _stated(cell.text) or [code for code in named if code == "CNY"]
