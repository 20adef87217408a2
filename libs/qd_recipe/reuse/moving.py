"""A layout's recipe, with the addresses of the sheet that it was matched to."""

from itertools import groupby

from qd_recipe.draft import Recipe, moved
from qd_recipe.references import Area, Spot
from qd_recipe.reuse.matching import Match


def recipe_for(match: Match) -> Recipe:
    """An area is cut in pieces where an entry or a note that it does not cover has moved into its midst."""
    was = match.layout.recipe
    now = moved(was, lambda spot: _spot(match, spot))
    return now.model_copy(
        update={
            "tables": [
                table.model_copy(update={"body": body})
                for old, table in zip(was.tables, now.tables, strict=True)
                for body in _areas(match, old.body.spot)
            ],
            "zones": [
                zones.model_copy(update={"body": body})
                for old, zones in zip(was.zones, now.zones, strict=True)
                for body in _areas(match, old.body.spot)
            ],
            "notes": [area for old in was.notes for area in _areas(match, old.spot)],
            "dismissed": {
                area: why for old, why in was.dismissed.items() for area in _areas(match, old.spot)
            },
        }
    )


def _spot(match: Match, spot: Spot) -> Spot:
    top, bottom = (row and match.row(row) for row in (spot.top, spot.bottom))
    left, right = (column and max(column + match.shift, 1) for column in (spot.left, spot.right))
    now = Spot(top, left, bottom, right, spot.nth)
    if spot.top and spot.left and spot[:2] == spot[2:4]:
        for placed in match.placed:
            region = placed.block.region
            if region.meets(spot) and (entry := placed.pinned.get(region.turned(spot).top)):
                return region.turned(region.turned(now)._replace(top=entry, bottom=entry))
    return now


def _areas(match: Match, spot: Spot) -> list[Area]:
    met = [placed for placed in match.placed if placed.block.region.meets(spot)]
    across = next((placed.block.region for placed in met if placed.block.across), None)
    if across:
        members = {c + match.shift for c in range(spot.left, spot.right + 1) if c < across.span.top}
    else:
        members = {match.rows[row] for row in match.label_rows(spot)}
    entries = set() if across else match.rows_between(members, spot)
    for placed in met:
        if placed.block.across == bool(across):
            entries |= {*placed.free, *placed.pinned.values()}
            members |= placed.members(placed.block.region.turned(spot))
    runs = [list(run) for kept, run in groupby(sorted(entries | members), members.__contains__) if kept]
    now = _spot(match, spot)
    if across:
        return [Area(now._replace(left=run[0], right=run[-1])) for run in runs]
    return [Area(now._replace(top=run[0], bottom=run[-1])) for run in runs]
