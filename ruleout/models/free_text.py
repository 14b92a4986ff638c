"""Lays a question out in a prompt that asks for a freely written reply."""

from ruleout.models.prompts import Prompts, described, show_options
from ruleout.question import choices_of, preamble
from ruleout.scoring.candidates import Standings

_DESCRIPTION_WORDS = 500
_INSTRUCTIONS = {
    "one": "",
    "all": "Give the letters of all the options that apply, or none.\n",
    "order": "Give the letters of all the sentences in the right order.\n",
}


def free_prompt(prompts: Prompts, name: str, state: Standings, **fields: str) -> str:
    problem, evidence = state["problem"], prompts.show(state["passages"])
    options = show_options(described(problem, choices_of(problem), _DESCRIPTION_WORDS))
    laid_out = {
        "examples": preamble(problem),
        "evidence": f"{evidence}\n\n" if evidence else "",
        "question": problem["question"],
        "options": f"Options:\n{options}" if options else "",
        "instruction": _INSTRUCTIONS[problem["kind"]],
    }
    return prompts.fill(name, **laid_out | fields)
