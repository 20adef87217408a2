"""The paths of the declared routes, for the middleware that acts before a request is routed."""

import re

from qd_gateway.slots import slots_of
from qd_operations.operation import Route, operations_of
from qd_operations.operations import Operations

_SLOTS = {
    route: slots_of(operation, route) for operation in operations_of(Operations) for route in operation.routes
}


def _pattern(routes: list[Route]) -> re.Pattern[str]:
    return re.compile("|".join(re.sub(r"\{\w+\}", "[^/]+", route.path) for route in routes))


POSTED_TO_READ = _pattern([route for route in _SLOTS if route.reads])
TAKES_A_FILE = _pattern([route for route, slots in _SLOTS.items() if any(slot.is_file for slot in slots)])
