"""A small made-up quote that needs no answer, and recipes for it."""

from tests.runs.sheets import quote

SMALL = quote()


def recipe(body="A3:C6", notes=(), **band):
    table = {"header": "A2:C2", "body": body, "destinations": "A"}
    return {
        "tables": [{**table, "bands": [band or {"first_price": "B", "step_price": "C"}]}],
        "notes": [*notes],
    }


RIGHT = recipe()
# The first price and the further rate, each in the other's place.
WRONG = recipe(first_price="C", step_price="B", first_weight="B2#1", step_weight="B2#1")
