"""Lays a question out in a prompt that asks for a freely written reply."""

from ruleout.models.prompts import Prompts, show_options, show_passages
from ruleout.question import choices_of, preamble
from ruleout.scoring.candidates import Standings

_INSTRUCTIONS = {
    "one": "",
    "all": "Give the letters of all the options that apply, or none.\n",
    "order": "Give the letters of all the sentences in the right order.\n",
}


def free_prompt(prompts: Prompts, name: str, state: Standings, **fields: str) -> str:
    problem, evidence = state["problem"], show_passages(state["passages"])
    options = show_options(choices_of(problem))
    laid_out = {
        "examples": preamble(problem),
        "evidence": f"{evidence}\n\n" if evidence else "",
        "question": problem["question"],
        "options": f"Options:\n{options}" if options else "",
        "instruction": _INSTRUCTIONS[problem["kind"]],
    }
    return prompts.fill(name, **laid_out | fields)
