"""What a result depends on, besides its question."""

from importlib.metadata import version
from typing import Any

from ruleout.nodes.state import Tools

MAY_CHANGE_ON_RESUMING = ("concurrency", "max_total_tokens", "timeout", "scheduler")
KNOWN_BY_CONTENT = ("docs", "withheld", "examples", "prompts", "calibration")
"""Settings that name files, which may move."""


def conditions(tools: Tools) -> dict[str, Any]:
    """Plain JSON. Call it after `tools.prepare()`."""
    return {
        "version": version("ruleout"),
        "model": tools.reasoner.name,
        "prompts": tools.reasoner.prompts.digest,
        "calibration": tools.reasoner.calibration.model_dump(),
        "settings": tools.settings.model_dump(exclude={*KNOWN_BY_CONTENT, *MAY_CHANGE_ON_RESUMING}),
        "documents": tools.library.digest,
        "examples": [example.model_dump() for example in tools.examples.worked],
    }
