"""What a draft sets aside: only what is recognisably another product's, a calculator, a form or no price."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast, get_args

from qd_reader.layout.captions import caption_of
from qd_reader.layout.columns import BOUND_ROLES
from qd_reader.layout.grid import Grid, columns_of, runs_in, shared
from qd_reader.layout.kinds import is_sentence
from qd_reader.layout.panels import Layout, Panel
from qd_reader.products.joining import Offer
from qd_reader.products.offers import is_calculator, is_form
from qd_reader.products.parts import Part
from qd_recipe.draft import Reason
from qd_recipe.references import Spot
from qd_sheets.cells import Cell
from qd_text.phrases.vocabulary import label_tokens
from qd_text.tokens import tokens_in

Dismissal = tuple[Spot, Reason]

_REASONS = frozenset(get_args(Reason)) - {"remark"}


def dismissals_on(layout: Layout, offers: Sequence[Offer], chosen: Offer) -> Iterator[Dismissal]:
    """Rectangles of this worksheet, with the reason for each."""
    by_panel: dict[Panel, list[Part]] = defaultdict(list)
    for part in dict.fromkeys(part for offer in offers for part in offer):
        by_panel[part.panel].append(part)
    own = [part for part in chosen if part.layout is layout]
    if by_panel and own:
        yield from ((layout.grid.extent(cell), "heading") for cell in _own_name(own[0], list(by_panel)))
    for panel in layout.panels:
        kept = [part for part in own if part.panel is panel]
        if kept:
            yield from _inside(layout.grid, kept, [part for part in by_panel[panel] if part not in kept])
        elif others := by_panel[panel]:
            yield panel.block.area, "other_packaging" if others[0].is_minor else "not_picked"
            yield from _around(layout, panel, own, [*by_panel, *(part.panel for part in own)])
        elif reason := _reason_for(panel):
            yield panel.block.area, reason


def _own_name(part: Part, others: Sequence[Panel]) -> list[Cell]:
    """The title that the product was chosen by, where it is only a name and no other product's."""
    nearest = [*part.section.headings[-1:], *part.panel.titles[:1]][:1]
    shared_titles = {cell for panel in others for cell in panel.titles}
    names = [cell for cell in nearest if cell not in shared_titles and _only_names(cell)]
    is_plain = all(token.kind in ("word", "unknown") for cell in names for token in tokens_in(cell.text))
    return names if is_plain and not any(map(is_sentence, names)) else []


def _reason_for(panel: Panel) -> Reason | None:
    """Why a block that is in no product holds no price, if that is plain."""
    if is_calculator(panel):
        return "calculator"
    if is_form(panel):
        return "form"
    roles = [column.role for column in panel.reading.columns if column.share("number", "formula") > 0.5]
    if (
        roles
        and set(roles) <= set(BOUND_ROLES)
        and not any(c.cells for c in panel.reading.columns if c.role not in roles)
    ):
        # Weights with no price filled in.
        return "form"
    is_described = bool(panel.block.header) and len(set(roles)) == 1
    has_only_places = all(
        c.role in ("destination", "zone", "also", "empty", *roles) for c in panel.reading.columns
    )
    is_plain = (
        is_described and has_only_places and roles[0] in ("transit_time", "code", "comparison", "cubic_tier")
    )
    return cast(Reason, roles[0]) if is_plain else None


def _inside(upright: Grid, kept: Sequence[Part], others: Sequence[Part]) -> Iterator[Dismissal]:
    """In a block that the product has: the other products' sections and columns, and what is no price."""
    reading = kept[0].reading
    grid, body = reading.grid, reading.block.body
    sections = {part.section.rows for part in kept}
    for section in {
        part.section.rows: part.section for part in others if part.section.rows not in sections
    }.values():
        yield body._replace(top=section.rows[0], bottom=section.rows[-1]), "not_picked"
        yield from ((upright.extent(cell), "not_picked") for cell in section.headings)
    used = {column.at for part in kept for column in part.money}
    reasons: dict[int, Reason] = {c.at: cast(Reason, c.role) for c in reading.columns if c.role in _REASONS}
    for part in (part for part in others if part.section.rows in sections):
        reason: Reason = "other_packaging" if part.is_minor else "not_picked"
        reasons |= {column.at: reason for column in part.money if column.at not in used}
    yield from _columns(kept[0], reasons)
    span = grid.on_sheet(reading.block.area)
    if grid.across and reading.header and span.top < reading.header.start:
        yield grid.on_sheet(span._replace(bottom=reading.header.start - 1)), "code"
    other_unit = range(reading.header.stop, reading.rows[0])
    if grid.across and grid.cells_in(other_unit, [kept[0].money[0].at]):
        yield grid.on_sheet(span._replace(top=other_unit[0], bottom=other_unit[-1])), "comparison"
    for run in runs_in(row for row in reading.rows if row not in kept[0].entries):
        yield (
            grid.on_sheet(span._replace(top=run[0], bottom=run[-1])),
            "comparison" if grid.across else "scratch",
        )
    names = dict.fromkeys(cell for part in kept for cell in part.variant.named_by if _only_names(cell))
    yield from ((upright.extent(cell), "heading") for cell in names)


def _columns(part: Part, reasons: dict[int, Reason]) -> Iterator[Dismissal]:
    """These columns with their headers, but for header cells that also reach over a column that is read."""
    reading, grid = part.reading, part.reading.grid
    read = {column.at for column in reading.columns if column.at not in reasons and column.role != "empty"}
    for reason in dict.fromkeys(reasons.values()):
        for run in runs_in(sorted(at for at, its in reasons.items() if its == reason)):
            labels = [grid.extent(cell) for cell in grid.cells_in(reading.header, run)]
            reaching = [label for label in labels if not read.isdisjoint(columns_of(label))]
            top = max((label.bottom + 1 for label in reaching), default=grid.on_sheet(reading.block.area).top)
            rows = range(top, reading.rows[-1] + 1)
            if reason in ("code", "transit_time"):
                worded = {row for row in reading.rows if any(map(_says_more, grid.cells_in([row], run)))}
            else:
                worded = set()
            for plain in runs_in(row for row in rows if row not in worded):
                yield grid.on_sheet(Spot(plain[0], run[0], plain[-1], run[-1])), reason
            above = [label for label in labels if label.top < top and label not in reaching]
            yield from ((grid.on_sheet(label), reason) for label in above)


def _says_more(cell: Cell) -> bool:
    """Whether a cell among codes or transit times has other words, such as 暂停, for the small print."""
    if cell.text.isascii() and " " not in cell.text and any(map(str.isdigit, cell.text)):
        return False
    tokens = tokens_in(cell.text, places=False, topics=("marks", "columns"))
    words = [
        token for token in tokens if token.text[0].isalpha() and not token.is_a("about_transit", "in_transit")
    ]
    return bool(words) or any(token.kind == "money" for token in tokens)


def _only_names(cell: Cell) -> bool:
    caption = caption_of([cell])
    return not (caption.prices_a_weight or caption.unit or caption.currency or caption.fee)


def _around(
    layout: Layout, panel: Panel, own: Sequence[Part], priced: Sequence[Panel]
) -> Iterator[Dismissal]:
    """Another product's title and notes. They are its alone only if the chosen product has its own too."""
    grid = layout.grid
    own_titles = {cell for part in own for cell in part.panel.titles}
    is_titled = bool(own_titles - set(panel.titles))
    for cell in panel.titles[:1] if is_titled else ():
        is_dated = any(token.kind == "date" for token in label_tokens(cell.text))
        if cell not in own_titles and not is_dated:
            yield grid.extent(cell), "not_picked"
    own_notes = {cell for part in own for cell in _notes_under(layout, part.panel, priced)}
    is_stacked = any(shared(columns_of(part.panel.block.area), columns_of(panel.block.area)) for part in own)
    notes = _notes_under(layout, panel, priced)
    if own_notes and not is_stacked:
        columns = columns_of(panel.block.area)
        yield from ((grid.extent(c), "not_picked") for c in notes if columns_of(grid.extent(c)) == columns)
    last = max(priced, key=lambda other: other.block.area.bottom)
    # After the last table come the notes of the whole sheet, so only one like the product's own is its alone.
    own_wordings = {_wording(cell) for cell in own_notes}
    for cell in notes if is_stacked and own_notes else ():
        if cell not in own_notes and (
            _wording(cell) in own_wordings or (panel is not last and len(notes) < 4)
        ):
            yield grid.extent(cell), "not_picked"


def _notes_under(layout: Layout, panel: Panel, priced: Sequence[Panel]) -> list[Cell]:
    area = panel.block.area
    below = [other for other in priced if other.block.area.top > area.bottom]
    following = min(
        (other for other in below if shared(columns_of(other.block.area), columns_of(area))),
        key=lambda other: other.block.area.top,
        default=None,
    )
    stop = following.block.area.top if following else layout.sheet.cells[-1].row + 1
    cells = layout.grid.cells_in(range(area.bottom + 1, min(stop, area.bottom + 60)), columns_of(area))
    return [cell for cell in cells if not following or cell not in following.titles]


def _wording(cell: Cell) -> str:
    return "".join(letter for letter in cell.text if letter.isalpha())
