"""Regenerates the docs' pictures: `python docs/make_pictures.py`. Needs Chromium, and runs the default model."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from ruleout.cli.main import main

DOCS = Path(__file__).resolve().parent
EXAMPLES = DOCS.parent / "examples"
QUESTION = "No coffee comes out. The display is orange. What is the fault?"


def run(*arguments: object) -> None:
    if status := main([str(argument) for argument in arguments]):
        sys.exit(status)


def photograph(page_file: Path, picture: Path, chromium: str, last: str, width: int) -> None:
    """The page from its top to the end of the element `last`."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": width, "height": 800}, device_scale_factor=1.5)
        page.goto(page_file.as_uri())
        height = page.locator(last).evaluate("last => last.getBoundingClientRect().bottom") + 12
        page.screenshot(path=picture, full_page=True, clip={"x": 0, "y": 0, "width": width, "height": height})


if __name__ == "__main__":
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("Install Chromium first.")
    run("graph", "--out", DOCS / "images" / "graph.png")
    with TemporaryDirectory() as folder:
        page_file, results = Path(folder, "run.html"), Path(folder, "audit.xlsx")
        run("ask", QUESTION, "--docs", EXAMPLES / "faults", "--html", page_file)
        photograph(page_file, DOCS / "images" / "run.png", chromium, "section:has(.by-facts)", 1060)
        run("batch", EXAMPLES / "quiz.csv", "--docs", EXAMPLES / "handbook", "--out", results, "--html", page_file)
        photograph(page_file, DOCS / "images" / "audit.png", chromium, "#results", 1280)
