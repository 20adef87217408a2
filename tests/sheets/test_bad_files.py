import random
import re
import struct

import pytest

from qd_errors import BadInput, TooLarge
from qd_sheets import limits
from qd_sheets.finding import find_quotes
from qd_sheets.records import read_records
from qd_sheets.workbook import open_workbook
from tests.sheets.files import first_sheet, raw_xlsx, saved, unzipped, worksheet, xls_book, xlsx_book, zipped

QUOTE = [["目的地", "首重"], ["广东", 5], ["北京", 6.5]]
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def with_password(content):
    """An .xls whose first record after the start says that the rest is encrypted."""
    start = content.index(b"\x09\x08\x10\x00") + 20
    return content[:start] + b"\x2f\x00" + content[start + 2 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"\x89PNG\r\n", "picture is damaged"),
        (bytes(range(256)) * 9, "not a workbook, CSV or Markdown"),
        (b"<html><frameset><frame src=sheet001.htm></frameset><td>", "no table of its own"),
        (b"Rar!\x1a\x07", "archive"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (with_password(saved(xls_book(S=QUOTE))), "encrypted"),
        (saved(xlsx_book(S=QUOTE))[:2000], "damaged or cut short"),
        (saved(xls_book(S=QUOTE))[:2000], "damaged or cut short"),
        (zipped({"word/document.xml": "<a/>"}), "not a workbook"),
        (zipped({"content.xml": "<a/>"}), "not a workbook"),
        (raw_xlsx('<!DOCTYPE a [<!ENTITY b "c">]>' + worksheet("")), "DOCTYPE"),
        (raw_xlsx(worksheet('<row><c t="s"><v>7</v></c></row>')), "shared text that is missing"),
        (raw_xlsx(worksheet("<row><c><v>7</v></c></row>")[:-30]), "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_line_names_the_cause(content, cause):
    with pytest.raises(BadInput, match=rf"\ACannot read my quote.xls: .*{cause}.*\Z"):
        first_sheet(content, "my\nquote.xls")


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(BadInput, match="no such file"):
        open_workbook(tmp_path / "gone.xlsx", "gone.xlsx")
    with pytest.raises(BadInput, match="is a directory"):
        open_workbook(tmp_path, "folder")


def test_a_digit_changed_in_transit_fails_the_checksum():
    content = raw_xlsx(worksheet("<row><c><v>7</v></c></row>"))
    entry = content.rindex(b"PK\x01\x02")
    with pytest.raises(BadInput, match="checksum"):
        first_sheet(content[: entry + 16] + bytes(4) + content[entry + 20 :])


def test_a_file_past_the_limit(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(TooLarge, match="limit of 500 MB"):
        open_workbook(path, path.name)


def test_a_file_that_unpacks_past_the_limit():
    content = bytearray(raw_xlsx(worksheet("")))
    for entry in re.finditer(b"PK\x01\x02", bytes(content)):
        struct.pack_into("<I", content, entry.start() + 24, 2**31)
    with pytest.raises(TooLarge, match="unpacked"):
        open_workbook(bytes(content), "bomb.xlsx")


@pytest.mark.timeout(20)
@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (worksheet("<row><c><v>1</v></c></row>" * (limits.MAX_QUOTE_CELLS + 1)), "2,000,000 cells"),
        (worksheet(f'<row><c t="str"><v>{"x" * 40_000}</v></c></row>'), "A1 has more than .* characters"),
        (
            worksheet('<row><c r="XFD1048576"><v>1</v></c></row>', after='<mergeCell ref="A1:XFD1048576"/>'),
            "merged cells",
        ),
    ],
    ids=["cells", "characters", "merges"],
)
def test_a_worksheet_past_a_limit(xml, cause):
    with pytest.raises(TooLarge, match=cause):
        first_sheet(raw_xlsx(xml))


@pytest.mark.parametrize("limit", ["MAX_PICTURE_BYTES", "MAX_PICTURES"])
def test_pictures_past_a_limit(example_sheets, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    with open_workbook(example_sheets / "june-new-prices.xlsx", "june") as book, pytest.raises(TooLarge):
        book.pictures("报价")


def mangled(content, chance):
    start = chance.randrange(len(content))
    junk = chance.choice([b"", b"<", b"9999999", b"-1", b'"', b"\0\xff", b"<row>", b"<si>", content[:9]])
    return content[:start] + junk + content[start + chance.choice([0, 1, len(junk), 40]) :]


def outcomes(content):
    def as_quote():
        with open_workbook(content, "file") as book:
            return [(book.read(name), book.pictures(name)) for name in find_quotes(book, []).names]

    for read in (as_quote, lambda: read_records(content, "file", headers=lambda cells: "目的地" in cells)):
        try:
            read()
            yield "read"
        except BadInput as error:
            assert "\n" not in str(error)
            yield "refused"


def test_mangled_files_are_read_or_refused(example_sheets):
    chance, seen = random.Random(1), set()
    workbook = (example_sheets / "june-new-prices.xlsx").read_bytes()
    parts = unzipped(workbook)
    for content in (workbook, saved(xls_book(S=QUOTE)), "目的地,首重\n广东,5\n北京,6\n".encode()):
        for _ in range(60):
            seen.update(outcomes(mangled(content, chance)))
    for name in [*parts, *["xl/worksheets/sheet1.xml"] * 6] * 8:
        seen.update(outcomes(zipped(parts | {name: mangled(parts[name], chance)})))
    assert seen == {"read", "refused"}
