"""Reads a notice's text offline."""

from qd_sheets.pages.snippets import text_lines


def ocr_installed() -> bool:
    from qd_sheets.pages import recognition

    return recognition.ocr_installed()


def read_text(content: bytes) -> str:
    """The picture's lines, with a table's row on one. It blocks for seconds: call it in a thread."""
    from qd_sheets.pages.images import open_picture
    from qd_sheets.pages.recognition import recognise_page

    words = recognise_page(open_picture(content)).words
    return "\n".join(" ".join(word.text for word in line) for line in text_lines(words))
