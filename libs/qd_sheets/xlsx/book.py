"""An .xlsx or .xlsm file."""

from collections.abc import Iterator
from functools import cached_property
from typing import BinaryIO

from qd_errors import BadInput
from qd_messages import say
from qd_sheets import limits
from qd_sheets.assembly import Assembly, Position
from qd_sheets.cells import SheetPicture, Worksheet
from qd_sheets.formats import EPOCH_1900, EPOCH_1904, changes_meaning
from qd_sheets.xlsx import overlays
from qd_sheets.xlsx.package import Package, local_attribute
from qd_sheets.xlsx.slimming import shared_indexes, slim_blocks
from qd_sheets.xlsx.strings import SharedStrings
from qd_sheets.xlsx.stylesheet import cell_styles
from qd_sheets.xlsx.survey import unusual_blocks
from qd_sheets.xlsx.worksheet import Shared, WorksheetReader


def _workbook_part(package: Package) -> str:
    part = next(iter(package.linked("", "officedocument")), "xl/workbook.xml")
    if part not in package or not package.tree(part).tag.endswith("}workbook"):
        raise BadInput(say("sheets.zip"))
    return part


class XlsxBook:
    def __init__(self, file: BinaryIO) -> None:
        self._package = Package(file)
        self._part = _workbook_part(self._package)
        self._root = self._package.tree(self._part)
        self._parts: dict[str, str] = {}
        self._cell_pictures: dict[str, list[tuple[Position, str]]] = {}
        self.worksheets: list[Worksheet] = []
        links = self._package.links(self._part)
        for entry in self._root.iterfind("{*}sheets/{*}sheet"):
            name, link = entry.attrib["name"], links.get(local_attribute(entry, "id"))
            hidden = entry.get("state", "visible") != "visible"
            if link is None and not hidden:
                raise ValueError(f"worksheet {name} is missing")
            if link and link.kind == "worksheet":
                self._parts[name] = link.part
                self.worksheets.append(Worksheet(name, hidden))

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        part, reader = self._parts[assembly.name], WorksheetReader(assembly, self._shared)
        if rows is not None:
            reader.read(self._loading_strings(slim_blocks(self._package, part)), rows)
            return
        blocks, cells, size = [], 0, 0
        for block in slim_blocks(self._package, part):
            cells, size = cells + block.count(b"</c>"), size + len(block)
            assembly.check_count(cells)
            limits.check_size(say("sheets.worksheet", name=assembly.name), size, limits.MAX_PART_BYTES)
            blocks.append(block)
        self._shared.strings.load({index for block in blocks for index in shared_indexes(block)})
        reader.read(blocks)
        assembly.comments += overlays.comments(self._package, part)
        self._cell_pictures[assembly.name] = reader.cell_pictures

    def survey(self, name: str) -> Assembly:
        """The merges of a long table, and only those cells that a reader of bare values would get wrong."""
        assembly = Assembly(name, limits.MAX_TABLE_CELLS)
        styles, epoch = self._shared.styles, self._shared.epoch
        odd_styles = [index for index, style in styles.items() if changes_meaning(style.number_format, epoch)]
        rows = self._package.blocks(self._parts[name], b"row")
        blocks = list(unusual_blocks(rows, self._shared.strings.struck_indexes(), odd_styles))
        self._shared.strings.load({index for block in blocks for index in shared_indexes(block)})
        WorksheetReader(assembly, self._shared).read(blocks)
        return assembly

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        placed = list(overlays.floating_pictures(self._package, self._parts[name]))
        if parts := self._cell_picture_parts:
            if name not in self._cell_pictures:
                self.read(Assembly(name))
            placed += [(position, parts[key]) for position, key in self._cell_pictures[name] if key in parts]
        return overlays.as_pictures(self._package, placed)

    def _loading_strings(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self._shared.strings.load(shared_indexes(block[:32_768]))
            yield block

    @cached_property
    def _cell_picture_parts(self) -> dict[str, str]:
        return overlays.cell_picture_parts(self._package)

    @cached_property
    def _shared(self) -> Shared:
        strings = next(iter(self._package.linked(self._part, "sharedstrings")), None)
        epoch = EPOCH_1904 if self._is_set("workbookPr", "date1904") else EPOCH_1900
        uncalculated = self._is_set("calcPr", "fullCalcOnLoad")
        stylesheets = self._package.linked(self._part, "styles")
        styles = cell_styles(self._package.tree(stylesheets[0])) if stylesheets else []
        return Shared(SharedStrings(self._package, strings), dict(enumerate(styles)), epoch, uncalculated)

    def _is_set(self, tag: str, attribute: str) -> bool:
        return any(element.get(attribute) in ("1", "true") for element in self._root.iterfind("{*}" + tag))
