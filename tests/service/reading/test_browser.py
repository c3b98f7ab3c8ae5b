"""The reading page in Chromium, against a real server."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.fixtures.chat import FakeChat

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")]

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
HOSTILE = "</textarea><script>alert(1)</script><img src=x onerror=alert(2)> ![a](/x) [b](/y) {{7*7}} " + "W" * 300
CHAPTER = "\n\n".join([HOSTILE, *(f"Mara counted *{count}* quinces on the quay." for count in range(60))])
SMALL_TARGETS = """[...document.querySelectorAll('main a, nav a, button, summary, [type=radio], textarea')]
  .filter(each => each.checkVisibility()).map(each => [each.outerHTML, each.getBoundingClientRect()])
  .filter(([, box]) => box.width < 44 || box.height < 44).map(([html]) => html)"""
SET_VISIBILITY = """state => {
  Object.defineProperty(document, 'visibilityState', {value: state, configurable: true});
  document.dispatchEvent(new Event('visibilitychange'));
}"""


@pytest.fixture(scope="module")
def server(serve_for_module, story_file):
    chat = FakeChat()
    chat.reply(lambda body: CHAPTER if "Write chapter" in body["messages"][-1]["content"] else {"found": []})
    yield serve_for_module("--story", story_file, "--read", "--base-url", chat.url, "--model", "any")
    chat.stop()


@pytest.fixture(scope="module")
def invited():
    """Opens a server's invitation, and fails if the page asks another host, complains or shows a dialog."""

    @contextmanager
    def visit(server, viewport, **options):
        with browser.new_context(viewport=viewport, **options) as context:
            page, asked, noise = context.new_page(), [], []
            page.on("request", lambda request: asked.append(request.url))
            page.on("console", lambda message: noise.append(message.text))
            page.on("pageerror", lambda error: noise.append(error))
            page.on("dialog", lambda dialog: (noise.append(dialog.message), dialog.dismiss()))
            page.goto(re.search(r"http\S+/join/\w+", server.log)[0])
            yield page
        assert [url for url in asked if not url.startswith(f"{server.url}/")] == noise == []

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield visit
        browser.close()


def press(page, name):
    """Press a button or follow a link, on a page that fits its screen and a thumb."""
    target = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first
    target.wait_for()
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
    assert page.evaluate(SMALL_TARGETS) == []
    target.click()


def reach(page, chapter):
    expect(page.locator("article h1")).to_have_text(f"Chapter {chapter}")
    page.wait_for_load_state()


def events(page):
    export = page.evaluate("fetch(location.pathname.replace(/[^/]*$/, 'export')).then(reply => reply.json())")
    return [each["feedback"] for each in export["events"]]


def contrast(page, one, other):
    def luminance(name):
        colour = page.evaluate("name => getComputedStyle(document.body).getPropertyValue(name)", f"--{name}")
        parts = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(colour[1:])]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    return max(ratio := luminance(one) / luminance(other), 1 / ratio)


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")], ids=["phone", "desktop"])
def test_a_whole_visit_with_hostile_text(invited, server, viewport, scheme):
    with invited(server, viewport, color_scheme=scheme) as page:
        for ground in ("paper", "card"):
            assert min(contrast(page, ink, ground) for ink in ("ink", "soft", "accent", "danger")) >= 4.5
            assert contrast(page, "edge", ground) >= 3
        press(page, "Start reading")
        page.get_by_label("Faster").check()
        page.get_by_label("Anything you never want to read?").fill("giant spiders, <marquee>eels")
        press(page, "Continue")
        expect(page.get_by_text("no <marquee>eels")).to_be_visible()
        press(page, "Begin chapter 1")
        reach(page, 1)
        assert HOSTILE in page.locator(".prose").text_content()
        assert page.locator(".prose :not(p, em)").count() == 0

        page.evaluate("new Promise(done => (addEventListener('scroll', done), scrollTo(0, 700)))")
        page.goto(server.url)
        assert page.evaluate("scrollY") == pytest.approx(700, abs=2)
        page.locator("summary").click()
        press(page, "Huge")
        page.keyboard.press("Escape")
        page.get_by_label("4 stars").check()
        page.get_by_role("textbox").fill(f"Spiders are fine now. {HOSTILE}")
        press(page, "Send")
        expect(page.locator("blockquote")).to_contain_text(HOSTILE)
        expect(page.locator("html")).to_have_attribute("data-size", "huge")
        press(page, "Yes, please")
        expect(page.get_by_text("come: giant spiders allowed again")).to_be_visible()
        press(page, "Next chapter")
        reach(page, 2)

        press(page, "Contents")
        expect(page.get_by_role("listitem")).to_have_count(2)
        press(page, "Your story")
        expect(page.locator(".why")).to_contain_text("a faster pace")
        press(page, "Undo")
        press(page, "Yes, remove it")
        expect(page.locator(".wishes span")).to_have_text(["A faster pace"])
        with page.expect_download() as download:
            press(page, "Export everything")
        assert len(json.loads(download.value.path().read_text(encoding="utf-8"))["chapters"]) == 2
        assert page.evaluate("localStorage.length")
        press(page, "Erase everything")
        press(page, "Yes, erase everything")
        page.wait_for_url("**/erased")
        assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_by_keyboard_alone_and_dwell_counts_only_while_visible(invited, server, viewport):
    def tab_to(selector):
        page.wait_for_selector(selector)
        for _ in range(15):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                ringed = "getComputedStyle(document.activeElement.closest('label') ?? document.activeElement).outline"
                assert "solid" in page.evaluate(ringed)
                return
        pytest.fail(f"Tab never reached {selector}")

    with invited(server, viewport) as page:
        page.clock.install()
        for selector in ("button.main", "button.quiet"):
            tab_to(selector)
            page.keyboard.press("Enter")
        reach(page, 1)
        tab_to(".skip")
        page.keyboard.press("Enter")
        page.clock.fast_forward(100_000)
        with page.expect_response("**/dwell"):
            page.evaluate(SET_VISIBILITY, "hidden")
        page.clock.fast_forward(200_000)
        page.evaluate(SET_VISIBILITY, "visible")
        page.clock.fast_forward(50_000)
        tab_to("[name=rating]")
        for _ in range(2):
            page.keyboard.press("ArrowRight")
        tab_to("[name=next]")
        page.keyboard.press("Enter")
        reach(page, 2)
        [event] = events(page)
        assert (event["rating"], event["continued"], event["words"]) == (3, True, len(CHAPTER.split()))
        assert 150 <= event["dwell_seconds"] < 300


def test_without_script(invited, server):
    with invited(server, PHONE, java_script_enabled=False) as page:
        page.get_by_role("button", name="Start reading").click()
        for name, limit in (("Skip, and begin", "eels"), ("Begin chapter 1", "wasps")):
            page.get_by_role("textbox").fill(limit)
            page.get_by_role("button", name=name).click()
            expect(page.get_by_text(f"no {limit}")).to_be_visible()
        page.get_by_role("button", name="Begin chapter 1").click()
        reach(page, 1)
        page.locator("summary").click()
        page.set_viewport_size({"width": 320, "height": 640})
        assert {each.bounding_box()["height"] for each in page.locator(".look button").all()} == {44}
        assert page.locator("[value=medium]").evaluate("each => each.scrollWidth <= each.clientWidth")
        page.get_by_role("button", name="Dark").click()
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        reach(page, 1)


def test_with_a_real_chat_server(invited, serve, story_file, llama_server):
    """The chapter is one sentence long. So small a model may break the story even in that."""
    options = "--model", "any", "--words", 20, "--window", 4096, "--body", "seed=1", "--body", 'stop=[". ", ".\\n"]'
    server = serve("--story", story_file, "--read", "--base-url", llama_server, *options)
    with invited(server, PHONE) as page:
        press(page, "Start reading")
        press(page, "Skip, and begin")
        again = page.get_by_role("button", name=re.compile("again"))
        expect(page.locator("article").or_(again)).to_be_visible(timeout=240_000)
        export = page.evaluate("fetch('export').then(reply => reply.json())")
        stored = server.call("chapter", reader=export["reader"], chapter=1)
        if stored["status"] == "held":
            expect(again).to_have_text("Write it again")
            assert "text" not in export["chapters"][0]
        else:
            assert re.findall(r"\w+", stored["text"])[-1] in page.locator("article").text_content()
            page.get_by_label("5 stars").check()
            press(page, "Send")
            expect(page.get_by_text("You gave this chapter 5 stars")).to_be_visible()
