"""A workbook's cell styles. One that cannot be understood is plain, and never stops the reading."""

from xml.etree.ElementTree import Element

from qd_sheets.formats import BUILT_IN
from qd_sheets.styles import BLACK, PLAIN, WHITE, Style, colour_code
from qd_sheets.xlsx.strings import is_on

_SIDES = {"t": ("top",), "l": ("left", "start"), "b": ("bottom",), "r": ("right", "end")}
_PLAIN_THEMES = {"0": WHITE, "1": BLACK}
_PLAIN_INDEXES = {"8": BLACK, "9": WHITE, "64": "", "65": ""}


def _indexed_colour(index: str) -> str:
    if index in _PLAIN_INDEXES or not index.isdecimal():
        return _PLAIN_INDEXES.get(index, "")
    from xlrd.formatting import excel_default_palette_b8 as palette

    # The first eight colours are listed twice.
    return colour_code(dict(enumerate(palette[:8] + palette)).get(int(index)))


def _colour(colour: Element | None) -> str:
    """The colour as `RRGGBB`, or as a theme's number with any tint, such as `theme4+0.79`."""
    if colour is None:
        return ""
    if theme := colour.get("theme"):
        tint = colour.get("tint", "0")
        if tint in ("0", "0.0"):
            return _PLAIN_THEMES.get(theme, f"theme{theme}")
        return f"theme{theme}{tint[:5]}" if tint.startswith("-") else f"theme{theme}+{tint[:4]}"
    return colour.get("rgb", "")[-6:].upper() or _indexed_colour(colour.get("indexed", ""))


def _font(font: Element) -> Style:
    struck = any(is_on(part, "strike") for part in font.iter())
    return Style(struck=struck, ink=_colour(font.find("{*}color")), bold=is_on(font, "b"))


def _fill(fill: Element) -> str:
    return _colour(fill.find("{*}patternFill[@patternType='solid']/{*}fgColor"))


def _borders(border: Element) -> str:
    ruled = {side.tag.rpartition("}")[2] for side in border if side.get("style", "none") != "none"}
    return "".join(letter for letter, names in _SIDES.items() if ruled.intersection(names))


def cell_styles(stylesheet: Element) -> list[Style]:
    """The styles in the order in which cells refer to them."""

    def numbered(path: str) -> list[tuple[str, Element]]:
        return [(str(number), entry) for number, entry in enumerate(stylesheet.iterfind(path))]

    formats = {str(key): code for key, code in BUILT_IN.items()}
    for entry in stylesheet.iterfind("{*}numFmts/{*}numFmt"):
        formats[entry.get("numFmtId", "0")] = entry.get("formatCode", "")
    fonts = {number: _font(font) for number, font in numbered("{*}fonts/*")}
    fills = {number: _fill(fill) for number, fill in numbered("{*}fills/*")}
    borders = {number: _borders(border) for number, border in numbered("{*}borders/*")}
    return [
        fonts.get(style.get("fontId", "0"), PLAIN)._replace(
            number_format=formats.get(style.get("numFmtId", "0"), "General"),
            fill=fills.get(style.get("fillId", "0"), ""),
            borders=borders.get(style.get("borderId", "0"), ""),
        )
        for style in stylesheet.iterfind("{*}cellXfs/*")
    ]
