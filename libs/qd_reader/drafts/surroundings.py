"""Which titles and notes around a worksheet's tables belong to one product alone."""

from collections.abc import Sequence

from qd_reader.layout.captions import caption_of
from qd_reader.layout.grid import columns_of, shared
from qd_reader.layout.kinds import is_sentence
from qd_reader.layout.panels import Panel, SheetLayout
from qd_reader.products.parts import ProductPart
from qd_sheets.cells import Cell
from qd_text.phrases.vocabulary import label_tokens
from qd_text.tokens import tokens_in

# More notes than this under one table are those of the whole sheet.
_MOST_OWN_NOTES = 3
_FURTHEST_NOTE = 60


def own_name(part: ProductPart, others: Sequence[Panel]) -> list[Cell]:
    """The title that the product was chosen by, where it is only a name and no other product's."""
    nearest = [*part.section.headings[-1:], *part.panel.titles[:1]][:1]
    shared_titles = {cell for panel in others for cell in panel.titles}
    names = [cell for cell in nearest if cell not in shared_titles and is_only_a_name(cell)]
    is_plain = all(token.kind in ("word", "unknown") for cell in names for token in tokens_in(cell.text))
    return names if is_plain and not any(map(is_sentence, names)) else []


def is_only_a_name(cell: Cell) -> bool:
    """Whether it states no weight, unit, currency or fee."""
    caption = caption_of([cell])
    return not (caption.prices_a_weight or caption.unit or caption.currency or caption.fee)


def title_of_other(panel: Panel, own: Sequence[ProductPart]) -> list[Cell]:
    """The title that belongs to another product alone.

    A title may be the sheet's, unless the chosen product has one like it.
    """
    own_titles = [cell for part in own for cell in part.panel.titles if cell not in panel.titles]
    titles = [cell for cell in panel.titles[:1] if all(cell not in part.panel.titles for part in own)]
    if not own_titles or (any(map(_is_dated, titles)) and not any(map(_is_dated, own_titles))):
        return []
    return titles


def notes_of_other(
    layout: SheetLayout, panel: Panel, own: Sequence[ProductPart], priced: Sequence[Panel]
) -> list[Cell]:
    """The notes that belong to another product alone.

    Notes may be the sheet's, unless the chosen product has notes too.
    """
    own_notes = {cell for part in own for cell in _notes_under(layout, part.panel, priced)}
    notes = [cell for cell in _notes_under(layout, panel, priced) if own_notes and cell not in own_notes]
    columns = columns_of(panel.block.area)
    if not any(shared(columns_of(part.panel.block.area), columns) for part in own):
        return [cell for cell in notes if columns_of(layout.grid.extent(cell)) == columns]
    last = max(priced, key=lambda other: other.block.area.bottom)
    if panel is not last and len(notes) <= _MOST_OWN_NOTES:
        return notes
    # Among the notes of the whole sheet, only one like the product's own is its alone.
    own_wordings = set(map(_wording, own_notes))
    return [cell for cell in notes if _wording(cell) in own_wordings]


def _is_dated(cell: Cell) -> bool:
    return any(token.kind == "date" for token in label_tokens(cell.text))


def _notes_under(layout: SheetLayout, panel: Panel, priced: Sequence[Panel]) -> list[Cell]:
    area = panel.block.area
    below = [other for other in priced if other.block.area.top > area.bottom]
    following = min(
        (other for other in below if shared(columns_of(other.block.area), columns_of(area))),
        key=lambda other: other.block.area.top,
        default=None,
    )
    stop = following.block.area.top if following else layout.sheet.cells[-1].row + 1
    cells = layout.grid.cells_in(
        range(area.bottom + 1, min(stop, area.bottom + _FURTHEST_NOTE)), columns_of(area)
    )
    return [cell for cell in cells if not following or cell not in following.titles]


def _wording(cell: Cell) -> str:
    return "".join(letter for letter in cell.text if letter.isalpha())
