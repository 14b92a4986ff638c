"""The manual: its examples run on the real small model, its links lead somewhere, and its flags exist."""

import io
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = ["ask", "chat", "batch", "verify", "mcp", "show", "eval", "compare", "calibrate", "index", "graph"]
FLAG = r"(?<![\w-])--[a-z][a-z-]*[a-z]"
# These stand for a service, a server or a file of the reader's own.
NOT_RUNNABLE = re.compile(
    r"openai:|chat_model|parent\.|--scheduler|ruleout mcp|\bFILE\b|runs/before|labelled\.jsonl|bank\.csv"
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"```(\w*)\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
    return [text for language, text in found if language in languages]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def commands_in(page):
    """Each with what is piped into it."""
    text = re.sub(r"\\\n|(?<=\|)\n(?=  ruleout)", " ", "".join(blocks(page, "sh", "console")))
    shown = re.findall(r'^(?:\$ |uv run )?(?:echo "(.*)" \| +)?ruleout (.+)$', text, re.M)
    in_tables = [("", line) for line in re.findall(r"\| `ruleout (\w+ [^`]*examples/[^`]*)` \|", prose(page))]
    return [(piped, line) for piped, line in shown + in_tables if not NOT_RUNNABLE.search(f"ruleout {line}")]


def programs_in(page):
    return [program for program in blocks(page, "python") if not NOT_RUNNABLE.search(program)]


@pytest.fixture
def clone(tmp_path, monkeypatch, small_model):
    """A folder with the examples, in which the default model is the small one."""
    for name in ("examples", "benchmarks"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ruleout.models.embedded.reasoner.DEFAULT_MODEL", small_model.removeprefix("local:"))


@pytest.mark.parametrize("page", list(filter(commands_in, PAGES)), ids=lambda page: page.name)
def test_its_commands_run(page, clone, cli, monkeypatch):
    for piped, line in commands_in(page):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        status, output, errors = cli(*shlex.split(line))

        assert status == (3 if line.startswith("verify") else 0), f"{line}\n{errors}"
        assert output + errors


@pytest.mark.parametrize("page", list(filter(programs_in, PAGES)), ids=lambda page: page.name)
def test_its_programs_run(page, clone):
    names = {"answer": "Employees get 25 days of paid leave."}
    for program in programs_in(page):
        exec(program, names)

    outcomes = [names[name] for name in ("result", "checked", "reply") if name in names]
    assert outcomes and all(getattr(outcome, "status", None) != "error" for outcome in outcomes)


@each_page
def test_its_links_lead_somewhere(page):
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", prose(page))):
        target = page.parent / path if path else page

        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", prose(target), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], path


def test_the_reference_has_every_flag_and_no_other(cli, capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            cli(command, "--help")

    reference = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert set(re.findall(FLAG, reference)) == set(re.findall(FLAG, capsys.readouterr().out))
