"""What a person does in the console."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

expect.set_options(timeout=30_000)

_ENGLISH_PROSE = r"(?:\b[A-Za-z]{2,} ){2}[a-z]{2,}"
_RAW = r"\b[a-z]+_[a-z]+\b|--[a-z]+|\b(?:undefined|null|None|true|false|NaN)\b|[{}]"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def drop(page, *files):
    carrying = """files => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
    }"""
    transfer = page.evaluate_handle(carrying, [[file.name, list(file.read_bytes())] for file in files])
    page.dispatch_event(".drop", "drop", {"dataTransfer": transfer})


def go(page, address):
    expect(page.locator("nav a").first).to_be_visible()
    page.evaluate("address => { location.hash = address }", address)


def open_run(page, run):
    go(page, f"/run?id={run['run_id']}")
    expect(page.locator(".heading")).to_contain_text(run["run_id"][:8])


def open_account(page, account):
    go(page, f"/account?{urlencode(account)}")
    expect(page.locator("h1")).to_have_text(" / ".join(account.values()))


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def cell(page, address):
    return page.locator(f"[data-address={address}]")


def expect_timeline(holder, *lines):
    """Each line is a pattern for its days, its state and its sheet."""
    expect(holder.locator(".timeline li")).to_have_text([re.compile(line) for line in lines])


def expect_chinese(page):
    """Outside the sheet's own cells, the page has no English prose, raw key or command-line option."""
    expect(page.locator("progress")).to_have_count(0)
    texts = page.locator(
        "#bar, .page, .heading, .steps, .alerts, .panel, .pointing, dialog"
    ).all_inner_texts()
    assert re.findall(f"{_ENGLISH_PROSE}|{_RAW}", "\n".join(texts)) == []


def point(page, area, role, words=""):
    """Selects an area by its corners, says what it is, and waits for the tariff."""
    first, last = area.split(":")
    for corner, keys in ((first, []), (last, ["Shift"])):
        scroll_to(page, corner).click(modifiers=keys)
    with page.expect_response("**/marks"):
        page.locator(".roles").get_by_role("button", name=role, exact=True).click()
    mark = page.get_by_role("group", name=area)
    expect(mark).to_be_visible()
    if words:
        mark.get_by_role("textbox").fill(words)
        with page.expect_response("**/marks"):
            page.keyboard.press("Enter")
    expect(page.locator(".pointing")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".pointing").get_by_role("alert")).to_have_count(0)


def scroll_to(page, address):
    """The cell, which is drawn only once it is near to being in sight."""
    page.locator(".scroller").evaluate(
        """async (scroller, address) => {
            for (let left = 0; left < scroller.scrollWidth; left += 600)
                for (let top = 0; top < scroller.scrollHeight; top += 400) {
                    if (scroller.querySelector(`[data-address=${address}]`)) return;
                    scroller.scrollTo(left, top);
                    await new Promise(requestAnimationFrame);
                }
        }""",
        address,
    )
    return cell(page, address)
