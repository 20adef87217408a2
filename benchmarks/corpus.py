"""Every file of the corpus, from the command's start to its tariff or first question, beside markitdown."""

import json
from statistics import median
from typing import NamedTuple

from benchmarks import office
from benchmarks.timing import (
    DIFFERS,
    DONE_OR_ASKS,
    SHARED,
    Timing,
    command,
    markitdown,
    print_header,
    print_row,
    ratio,
    shown,
)
from quotedispatch import QuoteDispatch

CORPUS = SHARED / "corpus"
PUBLISHED, MADE_UP = ("real", "wild"), ("family", "domestic", "faults")
WORKBOOKS = (".xlsx", ".xls")
# Where markitdown takes longer than this, the goal is to be so many times faster at the median.
LONG_SECONDS, TIMES_FASTER = 1, 5


class Race(NamedTuple):
    name: str
    ending: str
    ours: Timing
    theirs: Timing

    @property
    def lead(self):
        return self.theirs.seconds / self.ours.seconds


def measure(_inputs):
    if not CORPUS.is_dir():
        print(f"The corpus is not at {CORPUS}.")
        return
    print_header("File", "Ends in", "Time", "Peak MB", "markitdown", "Faster by")
    published = [_printed(race) for folder in PUBLISHED for race in _races(CORPUS / folder)]
    _printed(_month())
    for folder in MADE_UP:
        races = sorted(_races(CORPUS / folder), key=lambda race: race.ours.seconds)
        _printed(races[len(races) // 2]._replace(name=f"{folder}: the median of {len(races)}"))
        _printed(races[-1]._replace(name=f"{folder}: the slowest, {races[-1].name}"))
    _print_verdict([race for race in published if race.name.split()[0].endswith(WORKBOOKS)])


def _races(folder):
    """One for each sheet, and one more where it has companion files. Its first case gives the pick."""
    picks = {}
    for case in json.loads((folder / "cases.json").read_text("utf-8")):
        picks.setdefault((case["sheet"], *case.get("with", [])), case.get("pick", []))
    for names, pick in picks.items():
        sheet, *companions = (folder / name for name in names)
        options = [*(f"--pick={text}" for text in pick), *(f"--with={path}" for path in companions)]
        ours = command("run", sheet, *options, "--json", status=DONE_OR_ASKS)
        yield Race(" + ".join(names), _ending(json.loads(ours.printed)), ours, markitdown(sheet, *companions))


def _ending(result):
    if any(question["kind"] == "table" for question in result["questions"]):
        return "which table?"
    return "a question" if result["questions"] else "a tariff"


def _month():
    """A real month's bill, checked against its outbound lists."""
    bill, lists = CORPUS / "month" / "yunda-bill.xlsx", sorted(CORPUS.glob("month/outbound-*.xlsx"))
    with QuoteDispatch() as dispatch:
        run = office.converged(dispatch, CORPUS / "real" / "yunda-sichuan-2020-with-bill.xlsx").run_id
    other = command("check-bill", run, CORPUS / "month" / "sf-bill.xlsx", status=DIFFERS)
    _printed(Race("sf-bill.xlsx", "a report", other, markitdown(CORPUS / "month" / "sf-bill.xlsx")))
    options = ["--worksheet", "Sheet1", "--tolerance", "0.2kg", "--shipments", *lists]
    ours = command("check-bill", run, bill, *options, status=DIFFERS)
    return Race(f"{bill.name} + {len(lists)} lists", "a report", ours, markitdown(bill, *lists))


def _printed(race):
    times = shown(race.ours), f"{race.ours.megabytes:.0f}", shown(race.theirs)
    print_row(race.name, race.ending, *times, ratio(race.theirs, race.ours))
    return race


def _print_verdict(races):
    leads = [race.lead for race in races if race.theirs.seconds > LONG_SECONDS]
    print(
        f"\nOf {len(races)} published workbooks, slower on {sum(race.lead < 1 for race in races)} (goal: 0)."
        f" On the {len(leads)} that take markitdown over {LONG_SECONDS} s,"
        f" {median(leads):.1f}x as fast at the median (goal: {TIMES_FASTER}x)."
    )
