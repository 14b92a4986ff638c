import io
import json

import pytest
from literal import literal_model

from ruleout.graphs import eliminator
from ruleout.language.conversation import COURTESY

ORANGE = "No coffee comes out. The display is orange. What is the fault?"


@pytest.fixture
def chat(cli, examples, monkeypatch):
    monkeypatch.setattr(eliminator, "reasoner_for", lambda *_: literal_model())

    def run(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed) if isinstance(typed, str) else typed)
        return cli("chat", "--docs", examples / "faults", *flags)

    return run


def test_piped_lines_are_one_conversation(chat):
    chat(ORANGE)  # A first run announces its downloads.
    status, output, errors = chat(f"hello\n{ORANGE}\r\n\nno\nthanks")

    assert (status, errors) == (0, "")
    assert output.index("Is the pump humming?") < output.index("Answer: Broken pump")
    assert output.startswith(COURTESY) and output.endswith(f"{COURTESY}\n")


def test_json_and_a_page_hold_only_results(chat, tmp_path):
    flags = ["--json", "--html", tmp_path / "page.html", "-o", "Broken pump", "-o", "Empty tank"]
    _, output, _ = chat("What is the fault?\nthanks\n", *flags, "--context", "The display is blue.")

    assert json.loads(output)["answer"] == ["B"]
    assert "Empty tank" in (tmp_path / "page.html").read_text()


def test_a_bad_message_does_not_end_it(chat):
    status, output, errors = chat(f"Which is it? A) Tea B) Tea\n{ORANGE}\n")

    assert status == 2 and errors.startswith("ruleout: ") and "Is the pump humming?" in output


def test_no_input_is_no_error(chat):
    assert chat("") == (0, "", "")


def test_ctrl_c_ends_it_without_a_traceback(chat):
    class Interrupted(io.StringIO):
        def readline(self):
            raise KeyboardInterrupt

    assert chat(Interrupted()) == (130, "", "ruleout: Stopped.\n")
