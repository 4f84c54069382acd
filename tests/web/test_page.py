import re

import pytest
from playwright.sync_api import expect
from scores import humdrum

expect.set_options(timeout=60_000)

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("#drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture
def drop(page, address, examples):
    page.goto(address)

    def drop(*files):
        named = [(file, (examples / file).read_bytes()) if isinstance(file, str) else file for file in files]
        page.evaluate(DROP, [(name, list(data)) for name, data in named])
        expect(page.locator("#status")).to_have_text(re.compile(r"^\d+ read"))

    return drop


def test_each_format_and_a_broken_file(page, drop):
    drop(
        "victimae-paschali.krn", "chopin-prelude.musicxml", "bach-prelude.mid", ("broken.krn", b"**kern\t**kern\n4c\n")
    )
    expect(page.locator("#status")).to_have_text("3 read, 1 could not be read")
    expect(page.locator("tbody tr")).to_contain_text(["chant", "Chopin", "baroque", "could not be read"])
    expect(page.get_by_text("broken.krn: line 2: 1 fields where 2 spines are open")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text().splitlines()[1].startswith("victimae-paschali.krn,chant,")

    page.get_by_role("link", name="bach-prelude.mid").first.click()
    expect(page.locator(".answer strong")).to_have_text(["prelude", "baroque", "Bach", "keyboard"])
    expect(page.locator(".reasons > div")).to_have_count(6)
    expect(page.get_by_alt_text("The opening in notation")).to_be_visible()
    page.get_by_text("Five-second windows").click()
    expect(page.get_by_role("columnheader", name="duty mean")).to_be_visible()


def test_playing_moves_the_cursor(page, drop):
    drop("chopin-prelude.musicxml")
    assert page.evaluate("notesOf(document.querySelector('.notes')).slice(0, 3).map(note => note.key)") == [64, 40, 73]
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".cursor")).to_have_attribute("transform", re.compile(r"translate\([1-9]"))
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_title_stays_text(page, drop):
    title = "<script>window.hit=1</script><img src=x onerror=window.hit=1>"
    drop(("<b>.krn", f"!!!OTL: {title}\n".encode() + humdrum("4c|4d")), "bach-prelude.mid")
    page.get_by_role("link", name="<b>.krn").first.click()
    expect(page.locator("article h2")).to_have_text(title)
    expect(page.locator(".notice")).to_contain_text("Unfamiliar")
    assert page.evaluate("window.hit") is None


def test_by_keyboard_at_phone_width(page, address, examples):
    page.set_viewport_size({"width": 360, "height": 700})
    page.on("filechooser", lambda _: None)  # The browser takes a moment to hand dialogs over, once anyone listens.
    page.goto(address)
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
    chooser.value.set_files([examples / "bach-prelude.mid", examples / "chopin-prelude.musicxml"])
    expect(page.locator("#status")).to_have_text("2 read")
    for _ in range(20):
        if not page.evaluate("document.activeElement.matches('td a')"):
            page.keyboard.press("Tab")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Enter")
    expect(page.locator("article h2")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
