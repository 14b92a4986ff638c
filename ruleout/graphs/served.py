"""The graph that langgraph.json serves. It has no checkpointer, because the server brings its own."""

import os

from ruleout.graphs.eliminator import compile_graph, make_dependencies

graph = compile_graph(make_dependencies(os.getenv("RULEOUT_MODEL") or None, docs=os.getenv("RULEOUT_DOCS") or None))
