"""The console in Chromium: how soon a mark shows in the tariff, and how a long worksheet scrolls."""

import os
from pathlib import Path
from statistics import median, quantiles

from benchmarks.timing import print_header, print_row
from tests.gateway.browsing import cell, open_run, press
from tests.gateway.lessons import workbook_of
from tests.gateway.serving import console_in, submit
from tests.pages.printing import browser_page

CARD_ROWS, ZONES, LONG_ROWS = 150, 7, 16_000
MARKS = 7
MARK_GOAL_MS = 300
# Two frames of a screen that draws 60 in a second.
FRAME_GOAL_MS = 34

# From the click to the frame after the tariff's grid is replaced.
_TIME_A_CLICK = """button => new Promise((resolve) => {
    const [old, started] = [document.querySelector(".prices"), performance.now()];
    const look = () => {
        const now = document.querySelector(".prices");
        if (now && now !== old) requestAnimationFrame(() => resolve(performance.now() - started));
        else setTimeout(look, 2);
    };
    button.click();
    look();
})"""
_TIME_FRAMES = """async (scroller, pixels) => {
    const times = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < 240; ) {
        scroller.scrollBy(0, pixels || scroller.scrollHeight / 240);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
    }
    return times;
}"""


def measure(inputs):
    print_header("Work", "Time", "Goal")
    with (
        console_in(Path(os.environ["QUOTEDISPATCH_HOME"]), "--no-browser") as gateway,
        gateway.client() as client,
        browser_page() as page,
    ):
        page.set_viewport_size({"width": 1366, "height": 768})
        page.goto(gateway.link)
        open_run(page, submit(client, _card(inputs.folder / "marked.xlsx")))
        _print(f"a mark on a card of {CARD_ROWS} rows and {ZONES} zones", median(_marks(page)), MARK_GOAL_MS)
        open_run(page, submit(client, _card(inputs.folder / "charted.xlsx", LONG_ROWS)))
        page.get_by_role("tab", name="Zones").click()
        cell(page, "A2").get_by_text("10000").wait_for()
        for how, pixels in (("by the wheel", 100), ("from end to end", 0)):
            times = page.locator(".scroller").evaluate(_TIME_FRAMES, pixels)
            slow = quantiles(times, n=20)[-1]
            _print(f"a frame of {LONG_ROWS:,} rows scrolled {how}, 95th percentile", slow, FRAME_GOAL_MS)


def _card(path, chart_rows=0):
    zones = range(2, 2 + ZONES)
    rates = [[f"{lb} lb", *(round(8 + lb * zone / 5, 2) for zone in zones)] for lb in range(1, CARD_ROWS + 1)]
    book = workbook_of([["Rates in USD"], ["Weight", *(f"Zone {zone}" for zone in zones)], *rates])
    if chart_rows:
        chart = book.create_sheet("Zones")
        chart.append(["Postcode", "Zone"])
        for row in range(chart_rows):
            chart.append([str(10_000 + row), zones[row % ZONES]])
    book.save(path)
    return path


def _marks(page):
    """Each mark leaves out one more of the last rows, so each changes the tariff."""
    press(page, "Teach by pointing")
    for row in range(CARD_ROWS + 2, CARD_ROWS + 2 - MARKS, -1):
        page.get_by_label("Selected cells").fill(f"A{row}:H{row}")
        page.keyboard.press("Enter")
        yield page.get_by_role("button", name="Nothing").evaluate(_TIME_A_CLICK)
        page.locator(".pointing[aria-busy=false]").wait_for()


def _print(work, milliseconds, goal):
    print_row(work, f"{milliseconds:.0f} ms", f"{goal} ms, {'met' if milliseconds <= goal else '**missed**'}")
