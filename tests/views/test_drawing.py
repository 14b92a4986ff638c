import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from scripted import Scripted

from ruleout import create_eliminator
from ruleout.cli.parser import STRATEGIES
from ruleout.views.drawing import graph_bundle
from ruleout.views.fonts import bundled_font
from ruleout.views.outline import strategy_outline


def words_in(svg):
    return [text.text.strip() for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_node_and_route_of_the_compiled_graph_is_drawn(cli, tmp_path, strategy):
    graph = create_eliminator(Scripted(), strategy=strategy).get_graph(xray=True)
    names = {node.split(":")[-1].strip("_") for node in graph.nodes} | {edge.data for edge in graph.edges if edge.data}

    status, mermaid, _ = cli("graph", "--strategy", strategy)
    cli("graph", "--strategy", strategy, "--out", tmp_path / "graph.svg")

    assert status == 0
    assert all(name in mermaid for name in names)
    assert names <= set(words_in((tmp_path / "graph.svg").read_text()))


def test_branches_are_parallel_and_ways_back_are_labelled(cli, tmp_path):
    cli("graph", "--out", tmp_path / "graph.mmd")
    mermaid = (tmp_path / "graph.mmd").read_text()
    words = words_in(create_eliminator(Scripted())._repr_mimebundle_()["image/svg+xml"])

    assert "<p>" not in mermaid
    assert 'subgraph check ["check: each candidate, in parallel"]' in mermaid
    for move, target in {
        "look again": "survey",
        "plan again": "plan",
        "revive": "revive",
        "run-off": "run_off",
    }.items():
        assert f"backtrack -. &nbsp;{move}&nbsp; .-> {target};" in mermaid
        assert move in words
    assert words.count("entail") == 6  # Three lanes each for `test` and `check`.


def test_only_edges_that_close_a_loop_lead_back():
    assert {target for _, target in strategy_outline("ruleout").ways_back} == {"plan", "survey", "check:infer", "prune"}
    assert not strategy_outline("iep").ways_back


@pytest.mark.skipif(sys.platform != "linux", reason="Fontconfig")
def test_a_png_needs_no_system_font_program_or_model(cli, tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    bare = {"PATH": "", "FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "RULEOUT_CACHE": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "ruleout", "graph", "--out", tmp_path / "bare.png"]

    done = subprocess.run(command, env=os.environ | bare, capture_output=True, text=True)
    cli("graph", "--out", tmp_path / "usual.png")

    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (tmp_path / "cache").exists()
    assert (tmp_path / "bare.png").read_bytes() == (tmp_path / "usual.png").read_bytes()
    with Image.open(tmp_path / "bare.png") as picture:
        assert sum(picture.convert("L").histogram()[:60]) > 1000  # Only the nodes' names are this dark.


def test_drawing_leaves_the_environment_as_it_was(monkeypatch):
    monkeypatch.delenv("FONTCONFIG_FILE", raising=False)

    graph_bundle(create_eliminator(Scripted()))

    assert not {"FONTCONFIG_FILE", "FONTCONFIG_SYSROOT"} & set(os.environ)


def test_what_another_thread_writes_to_standard_error_meanwhile_is_not_lost(capfd):
    with bundled_font():
        os.write(2, b"The disk is full.")

    assert capfd.readouterr().err == "The disk is full."


def test_an_unknown_format_is_refused(cli, tmp_path):
    assert cli("graph", "--out", tmp_path / "graph.pdf") == (
        2,
        "",
        "ruleout: --out must end in .svg, .png or .mmd, not graph.pdf.\n",
    )
