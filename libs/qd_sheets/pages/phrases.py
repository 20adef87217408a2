"""Words joined into the phrases of a line, and lines into the text of a cell or a paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from qd_sheets.pages.ruling import RuledLines, is_ruled
from qd_sheets.pages.snippets import Rect, Snippet, extent, text_lines, united

_HAN = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
_LEADING_SIGN = re.compile(r"[A-Z]{0,2}[$¥￥€£]|[•·●■▪◆※]|\*+")
_LIST_MARK = re.compile(
    r"[•·●■▪◆※*–-]|[(（]?(?:\d{1,2}|[a-z一二三四五六七八九十])(?:[)）、]|[.．](?!\d))|[①-⑳]"
)
_UNFINISHED = tuple(",，、(（/-")
_FINISHED = tuple("。！")
_WIDE_MARKS = tuple("，、；：")
_THOUSANDS = re.compile(r"\d{1,3} \d{3}(?:[.,]\d+)?\D*")


def _widest_gap(before: Snippet, after: Snippet) -> float:
    """The most space, in ems, that can stand between two words of one phrase."""
    if _LEADING_SIGN.fullmatch(before.text) and before.text[-1] in "$¥￥€£":
        # An accounting format sets the currency at the far left of its cell.
        return 6 if after.is_figure else 0.7
    if _LEADING_SIGN.fullmatch(before.text) and not after.is_figure:
        return 1.5
    if _HAN.fullmatch(before.text) and _HAN.fullmatch(after.text):
        # A name of two characters is spread to the width of three.
        return 1.2
    if (before.text.endswith(_WIDE_MARKS) and not after.is_figure) or after.text.startswith(("（", "(")):
        # Such a mark fills only a corner of its square.
        return 1.4
    if before.text.endswith(("。", ".", ",")) and _HAN.match(before.text[-2:]) and _HAN.match(after.text):
        # Recognition takes a Chinese comma for any of these.
        return 1.4
    if before.text.endswith(("：", ":")):
        return 1
    if before.is_figure and after.is_figure:
        return 0.36 if _THOUSANDS.fullmatch(f"{before.text} {after.text}") else 0.1
    return 0.7


def _goes_on(before: Snippet, after: Snippet, ruling: RuledLines) -> bool:
    size, gap = max(before.size, after.size), after.rect.left - before.rect.right
    if not -size < gap <= _widest_gap(before, after) * size:
        return False
    return not is_ruled(
        ruling.down, before.rect.right - size / 4, after.rect.left + size / 4, after.rect.middle
    )


def _space(before: Snippet, after: Snippet) -> str:
    gap = (after.rect.left - before.rect.right) / before.size
    # Two numbers that overlap are not one number.
    touches = -0.15 < gap < 0.12 or (gap < 0 and not (before.has_digit and after.has_digit))
    is_spread = (_HAN.fullmatch(before.text) and _HAN.fullmatch(after.text)) or before.text.endswith(
        _WIDE_MARKS
    )
    # Letters of one word would have been read as one. Recognised words are apart wherever they were cut.
    are_words = before.confidence is not None or all(
        map(str.islower, (before.text[-1:], after.text[:1].lower()))
    )
    return "" if is_spread or (touches and not are_words) else " "


def _on_one_line(words: Sequence[Snippet]) -> Snippet:
    return united(words, [_space(before, after) for before, after in pairwise(words)])


def phrases_of(words: Sequence[Snippet], ruling: RuledLines) -> Iterator[Snippet]:
    """Words that follow closely on each other, with no rule between them, as one snippet."""
    for line in text_lines(words):
        phrase = [line[0]]
        for word in line[1:]:
            if not _goes_on(phrase[-1], word, ruling):
                yield _on_one_line(phrase)
                phrase = []
            phrase.append(word)
        yield _on_one_line(phrase)


def _ran_out_of_room(line: Snippet, following: Snippet, room: float) -> bool:
    """Whether the following line's first word would not have fitted on this one."""
    first_word = following.text[:1] if _HAN.match(following.text) else following.text.partition(" ")[0][:12]
    needed = following.rect.width * len(first_word) / max(len(following.text), 1) + line.size
    return line.rect.width + needed > room and not _LIST_MARK.match(following.text)


def _wrap(line: Snippet, following: Snippet) -> str:
    """The text that a line break within a sentence stands for: none beside Chinese, otherwise a space."""
    return "" if _HAN.match(line.text[-1:]) or _HAN.match(following.text) else " "


def cell_text(phrases: Sequence[Snippet], room: float) -> Snippet:
    """The phrases of a cell that is `room` wide, as one. A line break is kept only where someone typed it."""
    lines = [_on_one_line(line) for line in text_lines(phrases)]
    joints = [
        _wrap(line, following) if _ran_out_of_room(line, following, room - line.size / 2) else "\n"
        for line, following in pairwise(lines)
    ]
    return united(lines, joints)


def stacks(phrases: Sequence[Snippet]) -> list[list[Snippet]]:
    """The runs of lines of one size that stand closely under each other."""
    found: list[list[Snippet]] = []
    open_stacks: list[list[Snippet]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.rect.middle):
        size, middle = phrase.size, phrase.rect.middle
        open_stacks = [stack for stack in open_stacks if middle - stack[-1].rect.middle < 1.9 * size]
        for stack in open_stacks:
            last = stack[-1]
            is_under = middle - last.rect.middle > size / 2 and last.rect.shares_columns(phrase.rect)
            if is_under and 0.85 < size / last.size < 1.18:
                stack.append(phrase)
                break
        else:
            found.append([phrase])
            open_stacks.append(found[-1])
    return found


def _is_wrapped(line: Snippet, following: Snippet, margin: float | None) -> bool:
    """Whether a line's sentence goes on in the next. `margin` is where full lines end, if that is known."""
    if _LIST_MARK.match(following.text) or line.text.endswith(_FINISHED):
        return False
    if following.text[:1].islower() or line.text.endswith(_UNFINISHED):
        return True
    if _HAN.search(line.text) and line.rect.width < 18 * line.size and set(line.text).isdisjoint("，、"):
        # Short lines with no commas are a list.
        return False
    return margin is not None and line.is_wordy and _ran_out_of_room(line, following, margin - line.rect.left)


def _margin(stack: list[Snippet], printed: Rect) -> float | None:
    """Where a stack's full lines end. None for a list, in which no line need be full."""
    right, size = extent(stack).right, stack[0].size
    # Chinese breaks anywhere, so its lines end together.
    slack = size if _HAN.search(stack[0].text) else 3 * size
    full_lines = sum(line.rect.right > right - slack for line in stack)
    is_prose = full_lines > 2 or any(line.text[:1].islower() for line in stack)
    return right if is_prose or right > printed.right - 2 * size else None


def paragraphs(phrases: Sequence[Snippet], printed: Rect) -> Iterator[Snippet]:
    """The text outside tables, with each wrapped sentence whole. `printed` is around all the page's text."""
    for stack in stacks(phrases):
        margin, groups = _margin(stack, printed), [stack[:1]]
        for line, following in pairwise(stack):
            if not _is_wrapped(line, following, margin):
                groups.append([])
            groups[-1].append(following)
        yield from (united(lines, [_wrap(*pair) for pair in pairwise(lines)]) for lines in groups)
