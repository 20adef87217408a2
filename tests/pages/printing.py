"""A sheet as people print it or take a screenshot of it, drawn by Chromium."""

import html
import io
import shutil
from contextlib import contextmanager

from PIL import Image

LOOKS = {
    "ruled": "td {border: 1px solid #222; text-align: center}",
    "unruled": "td {text-align: center; padding: 4px 14px}",
    "grey grid": "td {border: 1px solid #d4d4d4; padding: 1px 5px} .number {text-align: right}",
    "striped": "tr:nth-child(even) {background: #e8eef7} td {text-align: center; padding: 4px 14px}",
    "lines": "td {border-bottom: 1px solid #888; padding: 4px 14px; text-align: center}",
}


def as_html(sheet, look="ruled"):
    """Titles and notes stand outside the tables, which an empty row divides."""
    merges = {merge[:2]: merge for merge in sheet.merges}
    left = min(cell.column for cell in sheet.cells)
    rows = {}
    for cell in sheet.cells:
        if not cell.hidden:
            rows.setdefault(cell.row, []).append(cell)
    parts, table = [], []
    for row in range(1, sheet.cells[-1].row + 2):
        cells = rows.get(row, [])
        if len(cells) > 1 or (cells and cells[0].column > left):
            table.append(row)
            continue
        if table:
            columns = range(left, max(cell.column for one in table for cell in rows[one]) + 1)
            lines = ("".join(_td(sheet, merges, one, column) for column in columns) for one in table)
            parts.append(f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")
            table = []
        parts += [f"<p>{_text(cell)}</p>" for cell in cells]
    style = (
        "body {font: 14px 'Noto Sans CJK SC', sans-serif; margin: 12px; width: fit-content} p {margin: 6px 0}"
    )
    style += "table {border-collapse: collapse; margin: 10px 0 18px} td {padding: 3px 8px; max-width: 22em}"
    return f"<meta charset=utf-8><style>{style} {LOOKS[look]}</style>{''.join(parts)}"


def _text(cell):
    struck = f"<s>{html.escape(cell.struck)}</s>" if cell.struck else ""
    return struck + html.escape(cell.text).replace("\n", "<br>")


def _td(sheet, merges, row, column):
    cell = sheet.at(row, column)
    if cell is None:
        return "<td></td>"
    if cell[:2] != (row, column):
        return ""
    _, _, bottom, right = merges.get((row, column), (row, column) * 2)
    kind = "number" if cell.text.replace(".", "").isdigit() else "text"
    return f"<td class={kind} rowspan={bottom - row + 1} colspan={right - column + 1}>{_text(cell)}</td>"


@contextmanager
def browser_page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 2400, "height": 300}, device_scale_factor=1.5)
        browser.close()


def as_pdf(page, markup):
    page.set_content(markup)
    box = page.locator("body").bounding_box()
    return page.pdf(width=f"{box['width'] + 30}px", height=f"{box['height'] + 80}px", print_background=True)


def as_screenshot(page, markup, scale=1.0, quality=None):
    """A PNG, or with a quality a JPEG."""
    page.set_content(markup)
    width = page.locator("body").bounding_box()["width"] + 24
    image = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")
    image = image.crop((0, 0, min(round(1.5 * width), image.width), image.height))
    image = image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.LANCZOS)
    file = io.BytesIO()
    image.save(file, "JPEG" if quality else "PNG", quality=quality or 100)
    return file.getvalue()
