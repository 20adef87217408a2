import re
import sqlite3
from contextlib import closing

import pytest
from fastapi.routing import iter_route_contexts

from qd_gateway.app import create_app
from qd_gateway.tokens import Tokens
from qd_runtime.embedded.sqlite import SqliteDocuments
from tests.gateway.serving import HOLDERS, OPERATOR, READER, bearer, converge, gateway_in

OPEN = {("GET", "/"), ("GET", "/health"), ("GET", "/catalogue")}
POSTED_TO_READ = {
    "/compare",
    "/accounts/rate",
    "/accounts/rates",
    "/accounts/rates-by-column",
    "/runs/{run}/rate",
    "/runs/{run}/preview/answers",
    "/runs/{run}/preview/notice",
    "/sign-in",
    "/runs/{run}/rates",
    "/runs/{run}/check-bill",
    "/accounts/check-bill",
}


def every_route():
    routes = iter_route_contexts(create_app(None, None).routes)
    return sorted((method, route.path) for route in routes for method in route.methods or ())


CLOSED = [route for route in every_route() if route not in OPEN]
CHANGING = [
    (method, path) for method, path in CLOSED if method not in ("GET", "HEAD") and path not in POSTED_TO_READ
]


def filled(path, run="0"):
    return re.sub(r"\{\w+\}", run, path)


def test_the_list_of_routes_is_the_whole_app(client):
    documented = {
        (method.upper(), path)
        for path, methods in client.get("/openapi.json").json()["paths"].items()
        for method in methods
    }
    assert documented | {("GET", "/openapi.json"), ("GET", "/docs")} <= set(CLOSED) | OPEN


@pytest.mark.parametrize(("method", "path"), [*CLOSED, ("GET", "/no-such-route")])
def test_a_route_refuses_a_missing_or_wrong_token(gateway, method, path):
    with gateway._replace(token="").client() as stranger:
        for headers in (
            {},
            bearer("wrong"),
            bearer(OPERATOR[:-1]),
            {"Authorization": f"Basic {OPERATOR}"},
            {"Cookie": f"token={OPERATOR}"},
        ):
            refused = stranger.request(method, filled(path), params={"token": OPERATOR}, headers=headers)
            assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(("method", "path"), [*CHANGING, ("GET", "/tokens")])
def test_a_read_only_token_is_refused(client, method, path):
    refused = client.request(method, filled(path), headers=bearer(READER))
    assert (refused.status_code, refused.json()["message"]) == (403, "the token 'wms' is read-only")


def test_a_read_only_token_changes_nothing_in_the_store(tmp_path, may, account):
    def stored():
        with closing(sqlite3.connect(tmp_path / "quotedispatch.sqlite")) as database:
            return list(database.iterdump())

    table = ("table.csv", "destination,weight_g,amount\n北京,500,3\n".encode())
    with gateway_in(tmp_path) as gateway, gateway.client() as client:
        run = converge(client, may, **account)["run_id"]
        client.post(f"/runs/{run}/promote").raise_for_status()
        before, answered = stored(), set()
        for method, path in CLOSED:
            files = {"parcels" if path.endswith("rates") else "bill": table} if method == "POST" else None
            if client.request(
                method, filled(path, run), params=account, files=files, headers=bearer(READER)
            ).is_success:
                answered.add(path)
        assert {"/accounts/tariff", "/runs/{run}/rates", "/runs/{run}/check-bill"} <= answered
        assert stored() == before


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_is_refused_even_with_a_token(client, headers):
    for method, path in (("GET", "/runs"), ("POST", "/sign-in"), ("OPTIONS", "/runs")):
        refused = client.request(method, path, headers=headers)
        assert refused.status_code == 403
        assert "access-control-allow-origin" not in refused.headers


def test_its_own_origin_is_served(gateway, client):
    assert client.get("/runs", headers={"Origin": gateway.url}).status_code == 200


def test_a_foreign_name_for_loopback_is_refused(client):
    assert client.get("/health", headers={"Host": "example.test"}).status_code == 400
    assert client.get("/health", headers={"Host": "localhost:1"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/console/main.js", "/runs", "/runs/none"])
def test_no_reply_may_be_framed_sniffed_or_cached_and_none_sets_a_cookie(client, path):
    headers = client.get(path).headers
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")
    assert "set-cookie" not in headers


def test_the_console_folder_gives_nothing_outside_it(client):
    assert client.get("/console/%2e%2e/tokens.py").status_code == 404


def test_a_named_token_works_until_it_is_revoked_and_its_name_is_then_free(client):
    made = client.post("/tokens", json={"name": "night shift", "role": "read-only"}).json()
    assert client.post("/sign-in", headers=bearer(made["token"])).json() == made
    assert client.post("/tokens", json={"name": "night shift", "role": "operator"}).status_code == 422
    assert made["token"] not in client.get("/tokens").text
    client.delete("/tokens/night shift").raise_for_status()
    assert client.post("/tokens", json={"name": "night shift", "role": "operator"}).status_code == 201
    assert client.get("/runs", headers=bearer(made["token"])).status_code == 401


@pytest.mark.parametrize("name", ["仓库办公室", "", "a/b", "..", "a\n", "x" * 65])
def test_a_name_that_is_taken_or_odd_makes_no_token(client, name):
    assert client.post("/tokens", json={"name": name, "role": "operator"}).status_code == 422


async def test_an_invitation_signs_in_once_and_is_no_token(tmp_path):
    with closing(SqliteDocuments(tmp_path / "store")) as documents:
        tokens = Tokens(documents, HOLDERS)
        code = tokens.invite(OPERATOR)
        assert await tokens.holder_of(code) is None
        assert (await tokens.sign_in(code)).token == OPERATOR
        assert await tokens.sign_in(code) is None
