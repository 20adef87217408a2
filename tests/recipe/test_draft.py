import json

import pytest

from qd_errors import BadInput, TooLarge
from qd_recipe.draft import MAX_RECIPE_BYTES, dump_recipe, moved, parse_recipe, references


def table(**band):
    return {"tables": [{"header": "A1:C1", "body": "A2:C9", "destinations": "A", "bands": [band]}]}


def test_a_recipe_dumps_as_it_was_written():
    document = {**table(price="B:C"), "dismissed": {"A12": "tax"}}
    assert dump_recipe(parse_recipe(json.dumps(document).encode("utf-8-sig"))) == document


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (table(price="3.5"), "tables.0.bands.0.price: .* Never a number"),
        (table(price=3), "tables.0.bands.0.price"),
        (table(price="B*2"), "Never a number"),
        (table(first_price="B", first_weight="3kg"), "first_weight"),
        (table(price="B", stated={"up_to": "3"}), "needs a unit"),
        (
            {"charges": [{"name": "tax", "kind": "percentage", "cell": "A9", "figure": "6%"}]},
            "Never a number",
        ),
        (table(price="B", step_price="C"), "not a mix"),
        (table(band="B"), "each band needs"),
        ({"lines": [{"destinations": "A2", "price": "B"}]}, "whole cells"),
        ({"dismissed": {"A1": "boring"}}, "dismissed.A1"),
        ({"prices": []}, "prices: Extra inputs"),
        ("{", "Invalid JSON"),
        ("[" * 5000, "Invalid JSON"),
        (b"\xff\xfe", "UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_recipe_is_refused_saying_where(document, message):
    with pytest.raises(BadInput, match=message):
        parse_recipe(document)


def test_a_recipe_has_a_size_limit():
    with pytest.raises(TooLarge):
        parse_recipe(" " * (MAX_RECIPE_BYTES + 1))


def test_every_reference_can_be_moved():
    def down(spot):
        return spot._replace(top=spot.top + 2, bottom=spot.bottom + 2) if spot.top else spot

    recipe = parse_recipe({**table(rate="b", price="C+D1#2"), "dismissed": {"A12": "tax"}})
    assert references(moved(recipe, down)) == ["A3:C3", "A4:C11", "A", "C+D3#2", "B", "A14"]


def test_a_pointer_keeps_the_case_and_the_marks_of_a_worksheets_name():
    (band,) = parse_recipe(table(price="b - 'Fees a-b'!c3#2 * Terms!a1")).tables[0].bands
    (_, [own]), (is_subtracted, factors) = band.price.signed_terms()
    assert (str(own), is_subtracted) == ("B", True)
    assert [(spot.worksheet, spot.top, spot.nth) for spot in factors] == [("Fees a-b", 3, 2), ("Terms", 1, 0)]
