"""A notice's text, with the lines that the picture broke mended, and cut into sentences and clauses."""

import re
from bisect import bisect_left

from qd_notices import vocabulary as words
from qd_text.spelling import fold

_HAN = "\u4e00-\u9fff"
_BROKEN = re.compile(
    rf"(?<=[{_HAN}、])\n(?=[{_HAN}、/])|(?<=\d)\n(?=[年月日号元毛])|(?<=[年月自从至调收涨])\n(?=\d)"
)
_LIST_NUMBER = re.compile(
    r"(?m)^(?:\(\d+\)|\d+[、)]|\d+\.(?!\d)|\d+\.(?=\d+月)|\d{1,2} (?=\d+[月./]|[\u4e00-\u9fff]{2}))"
)
_NUMERAL = re.compile(rf"(?<![十百点])[{''.join(words.NUMERALS)}](?=[元块毛角])")
# Numbers that say nothing of price: a sale's name, a telephone, a time of day.
_NAMES = re.compile(r"双1[12]|(?<![\d.])618(?!\d)|\d[\d-]{6,}\d(?<!-\d\d)(?<!-\d)(?!\d)")
_ROW_END = re.compile(rf"(?:\d|元|/ ?(?:{words.PARCEL}|{words.KILOGRAM})|{words.UNCHANGED})\n")


def mended(text: str) -> str:
    # Before folding, a small letter still shows that a sentence goes on.
    text = re.sub(r"(?<=[A-Za-z,\d]) *\n(?=[a-z]{2})", " ", text)
    lines = (" ".join(fold(line).replace("|", " ").split()) for line in text.splitlines())
    text = _LIST_NUMBER.sub(";", "\n".join(filter(None, lines)))
    text = _BROKEN.sub(
        "", _ROW_END.sub(lambda found: found[0] if found[0][0].isdigit() else f"{found[0][:-1]};", text)
    )
    return _NAMES.sub(" ", _NUMERAL.sub(lambda found: words.NUMERALS[found[0]], text))


class Passage:
    """Whatever has been recognised is blanked, so that what is left over shows."""

    def __init__(self, text: str) -> None:
        self.text = self.left = text

    def take(self, start: int, end: int) -> None:
        self.left = self.left[:start] + "\0" * (end - start) + self.left[end:]


class Breaks:
    """Which sentence and clause a position is in. A line with an amount in it ends a sentence."""

    def __init__(self, left: str, amounts: list[int]) -> None:
        self._clauses: list[int] = []
        self._sentences: list[int] = []
        for mark in re.finditer(r"[,。;!\n]|\.(?=\s)", left):
            start = self._sentences[-1] if self._sentences else 0
            has_amount = bisect_left(amounts, start) < bisect_left(amounts, mark.start())
            self._clauses.append(mark.start())
            if mark[0] not in ",\n" or (mark[0] == "\n" and has_amount and left[mark.start() - 1] != ","):
                self._sentences.append(mark.start())

    def clause(self, position: int) -> int:
        return bisect_left(self._clauses, position)

    def sentence(self, position: int) -> int:
        return bisect_left(self._sentences, position)
