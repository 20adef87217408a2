"""Workbooks typed as text, and what the reader makes of them."""

import io
from decimal import Decimal

from openpyxl import Workbook

from qd_reader.drafting import propose
from qd_reader.products.workbook import find_products
from qd_recipe.draft import dump_recipe
from qd_sheets.workbook import open_workbook


def rows_in(text):
    """One line for each row, with `|` between its cells and `⏎` for a line break in one."""
    return [
        [part.strip().replace("⏎", "\n") for part in line.split("|")] for line in text.strip("\n").split("\n")
    ]


def as_xlsx(worksheets):
    """`<` and `^` merge left and up. A worksheet whose name starts with `?` is hidden."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in worksheets.items():
        worksheet = book.create_sheet(name.removeprefix("?"))
        worksheet.sheet_state = "hidden" if name.startswith("?") else "visible"
        _fill(worksheet, rows_in(rows) if isinstance(rows, str) else rows)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _fill(worksheet, rows):
    owners, ends = {}, {}
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            if value in ("<", "^"):
                owners[row, column] = owners[(row, column - 1) if value == "<" else (row - 1, column)]
                ends[owners[row, column]] = row, column
            elif value != "":
                owners[row, column] = row, column
                worksheet.cell(row, column, float(value) if isinstance(value, Decimal) else value)
                worksheet.cell(row, column).data_type = "s" if isinstance(value, str) else "n"
    for (top, left), (bottom, right) in ends.items():
        worksheet.merge_cells(start_row=top, start_column=left, end_row=bottom, end_column=right)


def products_in(worksheets, *picks):
    """A text is a workbook's only worksheet."""
    worksheets = worksheets if isinstance(worksheets, dict) else {"Rates": worksheets}
    with open_workbook(as_xlsx(worksheets), "quote.xlsx") as book:
        return find_products(book, [], picks)


def labels_in(worksheets, *picks):
    return [product.label for product in products_in(worksheets, *picks).products]


def draft_of(worksheets, *picks, marks=(), answers=()):
    """The draft of the one product, as JSON."""
    found = products_in(worksheets, *picks)
    (product,) = found.products
    proposal = propose(found.quotes[product.worksheet], product.picks, answers, marks)
    return dump_recipe(proposal.recipe)
