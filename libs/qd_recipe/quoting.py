"""How a question quotes the sheet, and what its answer is remembered by."""

from collections.abc import Iterable, Sequence

from qd_messages import Sentence, say
from qd_text.spelling import fold
from qd_text.tokens import tokens_in

MOST_CELLS = 400
_LONGEST_QUOTE = 240
_MOST_LISTED = 8


def quoted(words: str, addresses: Sequence[str]) -> Sentence:
    """The sheet's own words, with the first and the last of their cells."""
    line = " ".join(words.split())
    shown = line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"
    ends = dict.fromkeys([*addresses[:1], *addresses[-1:]])
    first, *others = ends or [""]
    return say(
        "general.quoted", words=shown, cells=":".join([first, *(last.rpartition("!")[2] for last in others)])
    )


def listed(names: Sequence[str], most: int = _MOST_LISTED) -> Sentence | list[str]:
    """A value for a message: all the names, or the first few and how many more there are."""
    if len(names) <= most:
        return list(names)
    return say("general.and_more", names=list(names[:most]), count=len(names) - most)


def cited(addresses: Iterable[str]) -> list[str]:
    """A question's `cells`: each once, and not more than a page can light."""
    return list(dict.fromkeys(addresses))[:MOST_CELLS]


def masked(text: str, *, numbers: bool = True) -> str:
    """The wording without its money and dates, which is the same next month.

    Without `numbers`, bare numbers stay, for a label in which they are weights.
    """
    pieces, folded, at = [], fold(text), 0
    for token in tokens_in(text, places=False):
        if token.kind == "date":
            pieces += [folded[at : token.start], "<date>"]
        elif token.kind == "money" or (numbers and token.kind == "number"):
            pieces += [folded[at : token.start], "¤" if token.value else "0"]
        else:
            continue
        at = token.end
    return " ".join("".join([*pieces, folded[at:]]).split())
