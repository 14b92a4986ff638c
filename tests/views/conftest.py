import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright


# Not for the session: while Playwright is open, its event loop keeps other tests from starting theirs.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed (on Debian: apt-get install chromium)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def served(browser, tmp_path):
    """Opens HTML from a web server on this machine."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=[0.01]).start()
    with server, browser.new_context() as context:

        def open_page(html):
            (tmp_path / "served.html").write_text(html, encoding="utf-8")
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/served.html")
            return page

        yield open_page
        server.shutdown()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML, or a file of it. The test fails on any console message, error, dialog or further request."""
    contexts, trouble = [], []

    def open_page(html, width=1200, **settings):
        file = html
        if isinstance(html, str):
            file = tmp_path / f"page-{len(contexts)}.html"
            file.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, offline=True, **settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or trouble.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []
