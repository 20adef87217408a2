"""A comparison of tariffs, as lines of text."""

from collections import defaultdict
from collections.abc import Iterator

from qd_bills.costs import CostComparison
from qd_messages import say
from qd_tariff.table import aligned

_MOST_PLACES = 40


def cost_lines(report: CostComparison) -> Iterator[str]:
    yield say("costs.heading", count=report.parcels, currency=report.currency)
    if report.common < report.parcels:
        yield say("costs.not_all_priced", common=report.common, unpriced=report.unpriced)
    header = [
        say("costs.tariff"),
        say("costs.priced"),
        say("costs.total"),
        say("costs.change"),
        say("costs.cheapest_for"),
    ]
    rows = [
        [
            f"{number}  {one.name}",
            f"{one.priced:,}",
            f"{one.total:,}",
            f"{one.change:+,}",
            f"{one.cheapest_for:,}",
        ]
        for number, one in enumerate(report.tariffs, 1)
    ]
    yield from aligned([[title.worded() for title in header], *rows])
    yield say("costs.cheapest_total", total=f"{report.cheapest_total:,}")
    yield from _winners(report)
    for tariff in (tariff for tariff in report.tariffs if tariff.left_out):
        yield say("costs.left_out", name=tariff.name, charges=tariff.left_out)
    yield from report.cautions


def _winners(report: CostComparison) -> Iterator[str]:
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for group in report.groups:
        winner = "-" if group.cheapest is None else str(group.cheapest + 1)
        cells[group.place][group.weight] = "=" if group.saving == 0 else winner
    if not cells:
        return
    yield ""
    yield say("costs.winners")
    rows = [[place, *(row.get(weight, "") for weight in report.weights)] for place, row in cells.items()]
    yield from aligned([["", *report.weights], *rows[:_MOST_PLACES]])
    if len(rows) > _MOST_PLACES:
        yield say("bills.more", count=len(rows) - _MOST_PLACES)
