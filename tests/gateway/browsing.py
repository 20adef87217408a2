"""What a person does in the console."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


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
