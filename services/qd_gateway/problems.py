"""Every failure leaves as one `Problem`, whoever raised it."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from qd_errors import BadInput, NotFound, QuoteDispatchError
from qd_gateway.wire import Problem
from qd_messages import say

_LONGEST_FIELD = 80


def refusal(
    error: QuoteDispatchError, status: int | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    problem = Problem.of(error)
    return Response(
        problem.model_dump_json(exclude_defaults=True), status or problem.status, headers, "application/json"
    )


def answer_failures_as_problems(app: FastAPI) -> None:
    @app.exception_handler(QuoteDispatchError)
    async def raised_on_purpose(_: Request, error: QuoteDispatchError) -> Response:
        return refusal(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:] or first["loc"]))
        return refusal(
            BadInput(say("gateway.invalid_field", field=field[:_LONGEST_FIELD], cause=first["msg"]))
        )

    @app.exception_handler(HTTPException)
    async def refused_by_the_framework(_: Request, error: HTTPException) -> Response:
        # FastAPI wraps whatever goes wrong while a body is read, our own limits included.
        if isinstance(error.__cause__, QuoteDispatchError):
            return refusal(error.__cause__)
        if error.status_code == 404:
            return refusal(NotFound(say("gateway.no_such_route")))
        return refusal(
            BadInput(say("gateway.bad_request", cause=error.detail)), error.status_code, error.headers
        )
