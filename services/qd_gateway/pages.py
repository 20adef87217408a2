"""The console's files."""

import mimetypes
from collections.abc import Mapping
from pathlib import Path

from starlette.responses import FileResponse

CONSOLE = Path(__file__).parent / "console"

# Windows may have registered other types, and a browser refuses a module or a style that comes as one.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("text/html", ".html")
mimetypes.add_type("image/svg+xml", ".svg")


def console_page(status: int = 200, headers: Mapping[str, str] | None = None) -> FileResponse:
    return FileResponse(CONSOLE / "index.html", status, headers)
