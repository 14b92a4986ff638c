"""A compiled graph as Mermaid, SVG or PNG. LangGraph's own pictures would call a web service."""

import re
from collections.abc import Set
from typing import Any, Literal

from langgraph.graph import END, START
from pygraphviz import AGraph  # type: ignore[import-untyped]

from ruleout.files.forking import ProcessLock
from ruleout.graphs.eliminator import Graph
from ruleout.views.fonts import FONT, bundled_font
from ruleout.views.outline import Hop, Outline, short_name

_INK, _LINE, _FILL, _BACK, _BRANCH = "#1d2330", "#6b7486", "#eef1f7", "#b4530a", "#3556c8"
_BRANCH_TITLE = "{}: each {}, in parallel"
_LANES = range(3)
_ONE_AT_A_TIME = ProcessLock()  # Graphviz keeps global state.


def graph_bundle(graph: Graph) -> dict[str, Any]:
    """What a notebook displays for a compiled graph."""
    outline = Outline.of(graph)
    return {"image/svg+xml": svg(outline), "text/plain": mermaid(outline)}


def mermaid(outline: Outline) -> str:
    # Newer versions of Mermaid print the tags that LangGraph puts round the first and last node's names.
    text = re.sub(r"<p>__(\w+)__</p>", r'"\1"', outline.drawable.draw_mermaid())
    for name in outline.branches:
        text = text.replace(
            f"subgraph {name}\n", f'subgraph {name} ["{_BRANCH_TITLE.format(name, outline.branches_for)}"]\n'
        )
    return text


def svg(outline: Outline, taken: Set[Hop] = frozenset()) -> str:
    """The edges in `taken` and their nodes have the class `taken`."""
    text = _render(_layout(outline, taken), "svg").decode()
    # No ids, since one page may hold several drawings.
    text = re.sub(r'<!--.*?-->|<title>.*?</title>| id="\w+"|\n', "", text[text.index("<svg") :].replace("\n ", " "))
    return text.replace(f'font-family="{FONT}"', f'font-family="{FONT},Verdana,sans-serif"')


def png(outline: Outline) -> bytes:
    graph = _layout(outline, frozenset())
    graph.graph_attr["dpi"] = 144
    return _render(graph, "png")


def _render(graph: AGraph, format: Literal["svg", "png"]) -> bytes:
    with _ONE_AT_A_TIME, bundled_font():
        picture: bytes = graph.draw(format=format, prog="dot")
    return picture


def _layout(outline: Outline, taken: Set[Hop]) -> AGraph:
    graph = AGraph(directed=True, strict=False, newrank=True, compound=True, nodesep=0.12, ranksep=0.2, pad=0.15)
    graph.graph_attr.update(fontname=FONT, fontsize=10)
    graph.node_attr.update(fontname=FONT, fontsize=12, fontcolor=_INK, color=_LINE, fillcolor=_FILL)
    graph.node_attr.update(shape="box", style="rounded,filled", width=0.55, height=0.34, margin="0.07,0.04")
    graph.edge_attr.update(fontname=FONT, fontsize=10, fontcolor=_LINE, color=_LINE, arrowsize=0.65)
    # A subgraph is drawn several times side by side, as it runs.
    box_of = {node: f"cluster_{name}" for name, nodes in outline.branches.items() for node in nodes}
    copies = {
        node: [f"{node}:{lane}" if node in box_of else node for lane in _LANES] for node in outline.drawable.nodes
    }
    visited = {node for hop in taken for node in hop}
    for node, names in copies.items():
        look = {"shape": "plain", "style": "", "fontcolor": _LINE} if node in (START, END) else {}
        graph.add_nodes_from(names, label=short_name(node), **look, **_classes(taken=node in visited))
    for name, nodes in outline.branches.items():
        members = [copy for node in nodes for copy in copies[node]]
        title = _BRANCH_TITLE.format(name, outline.branches_for)
        graph.add_subgraph(members, f"cluster_{name}", label=title, style="rounded", color=_BRANCH, fontcolor=_BRANCH)
    for edge in outline.drawable.edges:
        hop = edge.source, edge.target
        back = hop in outline.ways_back
        look = {"style": "dashed" if edge.conditional else "solid", **_classes(taken=hop in taken, back=back)}
        if edge.data:
            look["label"] = f" {edge.data} "
        # Entered upside down, a way back is laid out like any other edge, and so is routed clear of them.
        tail, head = reversed(hop) if back else hop
        if back:
            look |= {"dir": "back", "weight": "0", "color": _BACK, "fontcolor": _BACK}
            # It ends at a box's border anyway, so it may as well take the nearest node.
            tail = outline.branches[tail.partition(":")[0]][-1] if tail in box_of else tail
        elif tail in box_of or head in box_of:
            look["weight"] = "8"  # Keeps the lanes straight.
        lanes = list(zip(copies[tail], copies[head], strict=True))
        if tail in box_of and box_of[tail] == box_of.get(head):
            graph.add_edges_from(lanes, **look)
        else:
            graph.add_edge(*lanes[-1 if back else 1], **look, ltail=box_of.get(tail, ""), lhead=box_of.get(head, ""))
            if head in box_of and not back:
                graph.add_edges_from(lanes[::2], style="invis")
    return graph


def _classes(**applies: bool) -> dict[str, str]:
    return {"class": " ".join(name for name, holds in applies.items() if holds)}
