"""From what the user named to a Reasoner."""

from copy import copy
from pathlib import Path
from typing import Any

from langchain_core.runnables import Runnable

from ruleout.errors import InputError
from ruleout.models.budget import Budgeted
from ruleout.models.chat.providers import PROVIDERS, provider_of
from ruleout.models.chat.reasoner import ChatReasoner
from ruleout.models.prompts import read_prompts
from ruleout.models.reasoner import Reasoner
from ruleout.scoring.calibration import CalibrationFile
from ruleout.settings import Settings

Model = str | Reasoner | Runnable[Any, Any]
"""A name as for --model, a Reasoner, or a LangChain chat model, bare or with settings bound to it."""


def reasoner_for(model: Model | None, settings: Settings) -> Reasoner:
    reasoner = _reasoner("local" if model is None else model, settings)
    if settings.max_total_tokens is None or isinstance(reasoner, Budgeted):
        return reasoner
    return Budgeted(reasoner, settings.max_total_tokens)


def calibrated(reasoner: Reasoner, path: Path) -> Reasoner:
    """A copy that decides as the file says; the caller may use the original elsewhere."""
    saved = CalibrationFile.read(path.expanduser())
    if saved.model != reasoner.name:
        raise InputError(f"{path} was fitted for the model {saved.model}, not {reasoner.name}; calibrate again.")
    if saved.prompts != reasoner.prompts.digest:
        raise InputError(f"{path} was fitted under other prompts; calibrate again.")
    twin = copy(reasoner)
    twin.calibration = saved.calibration
    return twin


def is_chat_model(reasoner: Reasoner) -> bool:
    return isinstance(reasoner.model if isinstance(reasoner, Budgeted) else reasoner, ChatReasoner)


def _reasoner(model: Model, settings: Settings) -> Reasoner:
    if not isinstance(model, Runnable) and isinstance(model, Reasoner):
        return model
    prompts = read_prompts(settings.prompts) if isinstance(settings.prompts, Path) else settings.prompts
    provider, _, name = model.partition(":") if isinstance(model, str) else ("", "", "")
    if provider in PROVIDERS and name.strip():
        return ChatReasoner(PROVIDERS[provider].named(name.strip(), settings), settings, prompts)
    if provider != "local" and not isinstance(model, Runnable):
        named = repr(model) if isinstance(model, str) else f"of type {type(model).__name__}"
        raise InputError(
            f"Unknown model {named}; use local, local:<hub name or folder>, openai:<name> or google_genai:<name>."
        )
    if settings.base_url:
        raise InputError("--base-url needs a model named as openai:<name> or google_genai:<name>.")
    if isinstance(model, Runnable):
        return ChatReasoner(provider_of(model, settings), settings, prompts)
    from ruleout.models.embedded.reasoner import DEFAULT_MODEL, EmbeddedReasoner

    return EmbeddedReasoner(name or DEFAULT_MODEL, prompts, fast=settings.effort == "fast")
