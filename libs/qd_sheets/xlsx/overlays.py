"""What floats over a worksheet's cells: pictures, text boxes and comments."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from qd_sheets.assembly import Position
from qd_sheets.cells import SheetPicture, address_of, position_of
from qd_sheets.xlsx.package import Package, local_attribute
from qd_sheets.xlsx.strings import runs_of


def _anchors(drawing: Element) -> Iterator[tuple[Position, Element]]:
    for anchor in drawing:
        row, column = (int(anchor.findtext(f".//{{*}}from/{{*}}{axis}", "0")) for axis in ("row", "col"))
        yield (max(row, 0) + 1, max(column, 0) + 1), anchor


def floating_pictures(package: Package, worksheet: str) -> Iterator[tuple[Position, str]]:
    """Each picture's cell and part."""
    for drawing in package.linked(worksheet, "drawing"):
        links = package.links(drawing)
        for position, anchor in _anchors(package.tree(drawing)):
            for blip in anchor.iterfind(".//{*}blip"):
                if link := links.get(local_attribute(blip, "embed")):
                    yield position, link.part


def as_pictures(package: Package, placed: Iterable[tuple[Position, str]]) -> Iterator[SheetPicture]:
    """The pictures of these cells and parts. One that is shown twice is given once, at its first place."""
    first_places = {part: position for position, part in sorted(placed, reverse=True)}
    for part, position in sorted(first_places.items(), key=lambda item: item[1]):
        extension = part.rpartition(".")[2].lower()
        yield SheetPicture(
            address_of(*position), f"image/{extension.replace('jpg', 'jpeg')}", package.read(part)
        )


def cell_picture_parts(package: Package) -> dict[str, str]:
    """The part of each picture that WPS shows by its DISPIMG formula, by the picture's name."""
    listing = "xl/cellimages.xml"
    if listing not in package:
        return {}
    links, parts = package.links(listing), {}
    for picture in package.tree(listing).iterfind(".//{*}pic"):
        name, blip = picture.find(".//{*}cNvPr"), picture.find(".//{*}blip")
        if name is not None and blip is not None and (link := links.get(local_attribute(blip, "embed"))):
            parts[name.get("name", "")] = link.part
    return parts


def _paragraph_text(paragraph: Element) -> str:
    shown = (run for run in paragraph if run.find("{*}rPr[@strike='sngStrike']") is None)
    return "".join("\n" if run.tag.endswith("}br") else run.findtext("{*}t", "") for run in shown)


def comments(package: Package, worksheet: str) -> Iterator[tuple[Position, str]]:
    """A text box counts as a comment on the cell under its corner: a surcharge may be written in either."""
    for part in package.linked(worksheet, "comments"):
        for comment in package.tree(part).iterfind(".//{*}comment"):
            runs = [
                run for text in comment.iterfind("{*}text") for run, struck in runs_of(text) if not struck
            ]
            yield position_of(comment.get("ref", "").partition(":")[0]), "".join(runs)
    for drawing in package.linked(worksheet, "drawing"):
        for position, anchor in _anchors(package.tree(drawing)):
            yield position, "\n".join(map(_paragraph_text, anchor.iterfind(".//{*}txBody/{*}p")))
