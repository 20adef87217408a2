"""PDFs drawn piece by piece, so that a test can say exactly what a page shows."""

import io
from itertools import groupby

from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

PRICES = [
    ["Weight (kg)", "Zone 1", "Zone 2", "Zone 3"],
    ["0.5", "8.50", "13.30", "/"],
    ["1.0", "11.90", "17.75", "24.98"],
    ["1.5", "15.36", "", "30.17"],
    ["2.0", "17.46", "28.16", "1,035.31"],
    ["2.5", "19", "7", "1"],
]


def pdf(*pages, **options):
    """Each page is a function that draws on a canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, pageCompression=0, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def table(page, rows, style, left=60, top=700):
    drawn = Table(rows, style=style)
    _, height = drawn.wrapOn(page, 500, 700)
    drawn.drawOn(page, left, top - height)


def grid(sheet):
    """The text of each row that is not empty, with a merged cell's wherever it shows."""
    rows = []
    for row, cells in groupby(sheet.cells, lambda cell: cell.row):
        shown = (sheet.at(row, column) for column in range(1, max(cell.column for cell in cells) + 1))
        rows.append([cell.text if cell else "" for cell in shown])
    return rows
