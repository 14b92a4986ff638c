"""Answer a question by elimination, and show why each alternative fell."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Candidate",
    "Claim",
    "DocumentRetriever",
    "Event",
    "Evidence",
    "Graph",
    "GraphOutput",
    "InputError",
    "Premise",
    "Result",
    "RuleoutError",
    "ServiceError",
    "Step",
    "SubQuestion",
    "Usage",
    "Verification",
    "asolve",
    "averify",
    "calibrate",
    "create_elimination_tool",
    "create_eliminator",
    "evaluate",
    "solve",
    "verify",
]

# Imported on first use: LangGraph alone takes a second, which `ruleout --help` should not wait for.
_HOMES = {
    "api": ("asolve", "averify", "create_eliminator", "solve", "verify"),
    "errors": ("InputError", "RuleoutError", "ServiceError"),
    "evals.calibrate": ("calibrate",),
    "evals.evaluate": ("evaluate",),
    "graphs.runtime.compiled": ("Graph", "GraphOutput"),
    "graphs.runtime.events": ("Event",),
    "result": ("Candidate", "Evidence", "Premise", "Result", "Step", "SubQuestion", "Usage"),
    "retrieval.retriever": ("DocumentRetriever",),
    "tool": ("create_elimination_tool",),
    "verification": ("Claim", "Verification"),
}

logging.getLogger(__name__).addHandler(logging.NullHandler())

if TYPE_CHECKING:
    from ruleout.api import asolve, averify, create_eliminator, solve, verify
    from ruleout.errors import InputError, RuleoutError, ServiceError
    from ruleout.evals.calibrate import calibrate
    from ruleout.evals.evaluate import evaluate
    from ruleout.graphs.runtime.compiled import Graph, GraphOutput
    from ruleout.graphs.runtime.events import Event
    from ruleout.result import Candidate, Evidence, Premise, Result, Step, SubQuestion, Usage
    from ruleout.retrieval.retriever import DocumentRetriever
    from ruleout.tool import create_elimination_tool
    from ruleout.verification import Claim, Verification
else:  # A type checker that saw this would accept any name.

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"ruleout.{home}"), name)
        raise AttributeError(f"module 'ruleout' has no attribute {name!r}")
