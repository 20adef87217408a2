"""From a file to the cells of its quote. Only those, and their pictures, are kept."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from qd_errors import BadInput
from qd_notices.notice import Notice
from qd_recipe.grammar.passages import passage_of
from qd_recipe.questions import Answer, Question
from qd_runtime.accounts import Lesson
from qd_runtime.context import Context
from qd_runtime.messages.commands import OpenSheet
from qd_runtime.messages.replies import Candidate, SheetOpened
from qd_runtime.store import Store
from qd_sheets.cells import Picture, Quote, Sheet
from qd_sheets.finding import find_quotes, names_matching
from qd_sheets.workbook import Workbook, open_workbook

_MOST_NAMED = 5


class _Quote(NamedTuple):
    sheet: Sheet
    pictures: list[Picture]
    # Why its pictures could not be taken out of the file.
    picture_fault: str = ""
    zones: Sequence[Answer] = ()
    question: Question | None = None


class _Contents(NamedTuple):
    quotes: list[_Quote]
    worksheets: list[str]
    pick: list[str]
    pick_in_sheet: list[str]
    left_out: list[str]


async def open_sheet(context: Context, command: OpenSheet) -> SheetOpened:
    store = context.store
    asset = (await store.asset_history(command.account)).current if command.account else None
    source = await context.files.get(command.file.object)
    lesson = asset.lesson if asset else None
    contents = await context.offload(_read, source, command.file.filename, command.pick, lesson)
    return SheetOpened(
        candidates=[await _kept(store, quote) for quote in contents.quotes],
        worksheets=contents.worksheets,
        pick=contents.pick,
        pick_in_sheet=contents.pick_in_sheet,
        left_out=contents.left_out,
        asset=asset,
    )


def _read(source: Path | bytes, filename: str, pick: list[str], lesson: Lesson | None) -> _Contents:
    with open_workbook(source, filename) as book:
        visible = [worksheet.name for worksheet in book.worksheets if not worksheet.hidden]
        if lesson and not pick:
            pick = _remembered_pick(lesson, visible)
        found = find_quotes(book, pick)
        if not found.names:
            raise BadInput(" ".join([f"{filename} has no worksheet that could be a quote.", *found.left_out]))
        read = cache(book.read)
        quotes = _likeliest([_quote(book, read(name)) for name in found.names])
        kept = {quote.sheet.name for quote in quotes}
        unpriced = [name for name in found.names if name not in kept]
        names = find_quotes(book, []).names if pick and len(visible) > 1 else found.names
        quotes = _with_the_rest(quotes, book, names, read)
    left_out = [f"No price was read from worksheet {name.strip()}." for name in unpriced[:_MOST_NAMED]]
    return _Contents(quotes, visible, pick, found.picks_left, [*found.left_out, *left_out])


def _remembered_pick(lesson: Lesson, worksheets: list[str]) -> list[str]:
    """A worksheet that the pick was not made among may be the new month's, so then none is picked."""
    if set(worksheets) == set(lesson.worksheets):
        return lesson.pick
    return [pick for pick in lesson.pick if not names_matching(pick, [*lesson.worksheets, *worksheets])]


def _quote(book: Workbook, sheet: Sheet) -> _Quote:
    try:
        return _Quote(sheet, book.pictures(sheet.name))
    except BadInput as error:
        return _Quote(sheet, [], str(error))


def _likeliest(quotes: list[_Quote]) -> list[_Quote]:
    if len(quotes) == 1:
        return quotes
    from qd_recipe.reader.propose import has_prices

    priced = [quote for quote in quotes if has_prices(quote.sheet)]
    return priced or [quote for quote in quotes if quote.pictures] or quotes


def _with_the_rest(
    quotes: list[_Quote], book: Workbook, names: list[str], read: Callable[[str], Sheet]
) -> list[_Quote]:
    if len(names) < 2 and not any(passage_of(name).all("MNR") for name in names):
        return quotes
    from qd_extractor.elsewhere import question_about, signs_on, zones_of

    others = [name for name in names if any(quote.sheet.name != name for quote in quotes)]
    signs = {name: signs_on(book, name, read) for name in others}
    return [
        quote._replace(zones=zones_of(quote.sheet, names, read), question=question_about(quote.sheet, signs))
        for quote in quotes
    ]


async def _kept(store: Store, quote: _Quote) -> Candidate:
    by_id = {hashlib.sha256(picture.content).hexdigest()[:12]: picture for picture in quote.pictures}
    notices = [
        Notice(id=id_, anchor=found.anchor, media_type=found.media_type) for id_, found in by_id.items()
    ]
    sheet = await store.put_quote(Quote(quote.sheet))
    if quote.picture_fault:
        notices.append(Notice(id=sheet[:12], anchor="A1", media_type="", hint=quote.picture_fault))
    pictures = {id_: await store.put_bytes(found.content) for id_, found in by_id.items()}
    return Candidate(
        name=quote.sheet.name,
        sheet=sheet,
        notices=notices,
        pictures=pictures,
        zones=[*quote.zones],
        question=quote.question,
    )
