"""The page in headless Chromium, with no network."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from readerloop.report import render

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Opens a page on a phone, and fails if it asks for anything, complains or shows a dialog."""

    @contextmanager
    def visit(html, scheme="light", quiet=True):
        path = tmp_path_factory.mktemp("page") / "report.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(viewport={"width": 360, "height": 740}, color_scheme=scheme, offline=True)
        asked, noise = [], []
        page.on("request", lambda request: asked.append(request.url))
        for event in ("console", "pageerror"):
            page.on(event, lambda message: noise.append(message))
        page.on("dialog", lambda dialog: (noise.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri())
        yield page
        page.close()
        assert asked == [path.as_uri()]
        assert bool(noise) != quiet, noise

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield visit
        browser.close()


def overflow(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


@pytest.mark.parametrize("command", ["bench", "check", "compare", "fit"])
def test_hostile_and_long_text_runs_nothing_and_fits_a_phone(opened, everything, hostile, command):
    for text in (hostile, "W" * 5000):
        with opened(render(everything(text, command), "html")) as page:
            assert page.title().startswith("readerloop")
            assert page.locator("script, img").count() == 0
            assert overflow(page) == 0


def test_the_policy_would_stop_a_script(opened, everything):
    html = render(everything("mine"), "html").replace("<main>", "<main><script>document.title = 'ran'</script>")
    with opened(html, quiet=False) as page:
        assert page.title() != "ran"


def test_the_page_and_its_charts_follow_dark_mode(opened, everything):
    html, seen = render(everything("mine"), "html"), []
    parts = {"body": "backgroundColor", ".plot text": "fill", ".plot .mark-symbol path": "fill"}
    for scheme in ("light", "dark"):
        with opened(html, scheme) as page:
            seen.append([page.eval_on_selector(at, f"e => getComputedStyle(e).{key}") for at, key in parts.items()])
    assert all(light != dark for light, dark in zip(*seen, strict=True))


def test_a_metric_explains_itself_in_place(opened, everything):
    with opened(render(everything("mine"), "html")) as page:
        formula = page.locator("#about-ncfu .formula")
        assert not formula.is_visible()
        page.locator("#leaderboard .term").click()
        assert formula.is_visible()


def test_a_real_bench_has_every_part(opened, cli):
    scenarios = "--scenario", "explicit", "--scenario", "drift"
    done = cli("bench", "engine", *scenarios, "--readers", 60, "--sample", 2, "--workers", 1, "--format", "html")
    assert done.returncode == 0, done.stderr
    with opened(done.stdout) as page:
        assert "simulated readers" in page.inner_text("h1")
        assert page.locator("#leaderboard, #heat, #curves, #reliability, #reader, #figures").count() == 6
        assert "malformed" not in page.inner_text("main")
        assert overflow(page) == 0
