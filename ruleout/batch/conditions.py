"""What a result depends on, besides its question."""

from importlib.metadata import version
from typing import Any

from ruleout.nodes.dependencies import Dependencies

MAY_CHANGE_ON_RESUMING = ("concurrency", "max_total_tokens", "timeout", "scheduler", "api_key_env")
KNOWN_BY_CONTENT = ("docs", "withheld", "examples", "prompts", "calibration")
"""Settings that name files, which may move."""


def conditions(deps: Dependencies) -> dict[str, Any]:
    """Plain JSON. Call it after `tools.prepare()`."""
    return {
        "version": version("ruleout"),
        "model": deps.reasoner.name,
        "prompts": deps.reasoner.prompts.digest,
        "calibration": deps.reasoner.calibration.model_dump(),
        "settings": deps.settings.model_dump(exclude={*KNOWN_BY_CONTENT, *MAY_CHANGE_ON_RESUMING}),
        "documents": deps.sources.digest,
        "examples": [example.model_dump() for example in deps.examples.worked],
        **({"options": [option.as_given() for option in deps.fixed_options]} if deps.fixed_options else {}),
    }
