"""From what the user named to a Reasoner."""

from pathlib import Path

from ruleout.errors import InputError
from ruleout.models.prompts import read_prompts
from ruleout.models.reasoner import Reasoner
from ruleout.settings import Settings

Model = str | Reasoner


def reasoner_for(model: Model | None, settings: Settings) -> Reasoner:
    if isinstance(model, Reasoner):
        return model
    prompts = read_prompts(settings.prompts) if isinstance(settings.prompts, Path) else settings.prompts
    provider, _, name = str("local" if model is None else model).partition(":")
    if provider != "local":
        raise InputError(f"Unknown model {model!r}; use local, or local:<hub name or folder>.")
    from ruleout.models.local.reasoner import DEFAULT_MODEL, LocalReasoner

    return LocalReasoner(name or DEFAULT_MODEL, prompts)
