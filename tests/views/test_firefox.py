"""The pages in a second browser. Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi to it."""

import base64
import csv
import json
import re
import shutil
import subprocess
import time
from itertools import count

import pypdfium2
import pytest
from views import runs, situations
from websockets.sync.client import connect

from ruleout.views.batch_page import batch_page
from ruleout.views.page import result_page

ESCAPE = "\ue00c"


class Firefox:
    def __init__(self, socket, folder):
        self._socket, self._numbers, self.folder, self.errors = socket, count(), folder, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self._context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": (number := next(self._numbers)), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60))).get("id") != number:
            self.errors.append(message)
        assert message["type"] == "success", message
        return message["result"]

    def tab(self, method, **params):
        return self.send(method, context=self._context, **params)

    def open(self, html, width=1300):
        (file := self.folder / f"page-{next(self._numbers)}.html").write_text(html, encoding="utf-8")
        self.tab("browsingContext.setViewport", viewport={"width": width, "height": 800})
        self.tab("browsingContext.navigate", url=file.as_uri(), wait="complete")

    def value(self, script):
        asked = {"expression": f"JSON.stringify({script})", "target": {"context": self._context}, "awaitPromise": False}
        return json.loads(self.send("script.evaluate", **asked)["result"]["value"])

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map((element) => element.innerText)")

    def click(self, selector):
        self.value(f"document.querySelector({selector!r}).scrollIntoView() ?? null")
        node, *_ = self.tab("browsingContext.locateNodes", locator={"type": "css", "value": selector})["nodes"]
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": node}}
        self._act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def type(self, keys):
        self._act("key", [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        self.tab("input.performActions", actions=[{"type": device, "id": device, "actions": actions}])


def eventually(look):
    deadline = time.monotonic() + 30
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed (on Debian: apt-get install firefox-esr)")
    folder = tmp_path_factory.mktemp("firefox")
    (profile := folder / "profile").mkdir()
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(folder), "dom.ipc.processCount": 1}
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(item)[1:-1]});\n" for item in settings.items()))
    command = [program, "--headless", "--no-remote", "--offline", "--profile", profile, "--remote-debugging-port=0"]
    log = folder / "log.txt"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            address = eventually(lambda: re.search(r"ws://\S+(?=\n)", log.read_text()))[0]
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield (browser := Firefox(socket, folder))
                assert browser.errors == []
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def audit():
    disputed, sound = (runs.plain(answer=key).model_copy(update={"steps": []}) for key in "BA")
    return batch_page([sound, *[disputed] * 101], "quiz.jsonl")


def test_the_view_survives_a_reload_and_back(firefox, audit):
    firefox.open(audit)

    firefox.click("[data-show=change]")
    firefox.click("#next")
    firefox.click("td.question button")
    firefox.tab("browsingContext.reload", wait="complete")

    assert firefox.texts("td.line") == ["102"]
    assert eventually(lambda: firefox.texts(".view .keyed")) == ["Your key"]
    firefox.type(ESCAPE)
    assert firefox.texts(".view") == []
    firefox.tab("browsingContext.traverseHistory", delta=-3)
    eventually(lambda: firefox.texts("#count") == ["1 to 100 of 101"])
    firefox.click("#search")
    firefox.type("102")
    assert firefox.texts("td.line") == ["102"]


def test_the_filtered_list_is_exported_and_printed_whole(firefox, audit):
    firefox.open(audit)
    firefox.click("[data-show=change]")

    printed = pypdfium2.PdfDocument(base64.b64decode(firefox.tab("browsingContext.print")["data"]))
    firefox.click("#download")

    assert "".join(page.get_textpage().get_text_range() for page in printed).count("The depot is in Oslo.") == 101
    exported = firefox.folder / "quiz-change.csv"
    text = eventually(lambda: exported.exists() and exported.read_text("utf-8-sig"))
    assert [row["Finding"] for row in csv.DictReader(text.splitlines())] == ["Change this key"] * 101


@pytest.mark.parametrize("width", [400, 1300])
def test_a_situation_is_drawn_and_fits(firefox, width):
    firefox.open(result_page(situations.fault_guide()), width)

    assert firefox.texts(".by-facts tbody tr:first-child .tag") == ["held", "failed"]
    assert firefox.value("document.documentElement.scrollWidth") <= width
    assert firefox.value("getComputedStyle(document.querySelector('.lane')).display") == "grid"
