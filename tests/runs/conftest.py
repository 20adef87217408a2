"""Every case here runs twice: embedded, and on the real servers."""

from contextlib import closing

import pytest

from qd_runtime.embedded.sqlite import SqliteDocuments
from quotedispatch import QuoteDispatch

BOTH = ["embedded", pytest.param("servers", marks=pytest.mark.servers)]


@pytest.fixture(params=BOTH)
def dispatch(request):
    system = request.getfixturevalue("system") if request.param == "servers" else None
    with QuoteDispatch(server=system.url, token=system.token) if system else QuoteDispatch() as either:
        yield either


@pytest.fixture
def sqlite_documents(tmp_path):
    with closing(SqliteDocuments(tmp_path / "documents.sqlite")) as documents:
        yield documents


@pytest.fixture(
    params=["sqlite", *(pytest.param(name, marks=pytest.mark.servers) for name in ("mongo", "pymongo"))]
)
def documents(request):
    return request.getfixturevalue(f"{request.param}_documents")
