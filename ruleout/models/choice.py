"""From what the user named to a Reasoner."""

from collections.abc import Mapping
from copy import copy
from pathlib import Path
from typing import Any

from langchain_core.runnables import Runnable

from ruleout.errors import InputError
from ruleout.models.budget import Budgeted
from ruleout.models.chat.naming import named_provider
from ruleout.models.chat.providers import provider_of
from ruleout.models.chat.reasoner import ChatReasoner
from ruleout.models.prompts import read_prompts
from ruleout.models.reasoner import Reasoner
from ruleout.models.roles import Roles, models_of
from ruleout.scoring.calibration import CalibrationFile
from ruleout.settings import Settings

Model = str | Reasoner | Runnable[Any, Any]
"""A name as for --model, a Reasoner, or a LangChain chat model, bare or with settings bound to it."""

_JUDGING_PROMPTS = ("compare", "affirm", "precedes", "judge", "opening", "continuation")
"""How the names of the judge's prompts begin."""


def reasoner_for(model: Model | None, settings: Settings, judge: Model | None = None) -> Reasoner:
    prompts = read_prompts(settings.prompts) if isinstance(settings.prompts, Path) else settings.prompts or {}
    if settings.scheduler and not isinstance(judge, str | None):
        raise InputError("With --scheduler, name the judge as for --model: an object is not sent to the workers.")
    given = ["local" if model is None else model]
    given += [] if judge is None or judge == given[0] else [judge]
    models = [_reasoner(one, own) for one, own in zip(given, _settings_for_each(given, settings), strict=True)]
    reasoner = _with_prompts(models[0], prompts) if len(models) == 1 else _in_roles(models[0], models[1], prompts)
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
    """Whether it is one, or has one in either role."""
    return any(isinstance(model, ChatReasoner) for model in models_of(reasoner))


def _settings_for_each(models: list[Model], settings: Settings) -> list[Settings]:
    """--base-url and --api-key-env are for the first hosted model that is named, and any other of its provider."""
    providers = [model.partition(":")[0].lower() if isinstance(model, str) else "local" for model in models]
    hosted = next((provider for provider in providers if provider != "local"), None)
    if hosted is None and (settings.base_url or settings.api_key_env):
        flag = "--base-url" if settings.base_url else "--api-key-env"
        raise InputError(f"{flag} needs a model named with its provider, such as openai:<name>.")
    elsewhere = settings.model_copy(update={"base_url": None, "api_key_env": None})
    return [settings if provider == hosted else elsewhere for provider in providers]


def _reasoner(model: Model, settings: Settings) -> Reasoner:
    if isinstance(model, Runnable):
        return ChatReasoner(provider_of(model, settings), settings)
    if isinstance(model, Reasoner):
        return model
    provider, _, name = model.partition(":") if isinstance(model, str) else ("", "", "")
    if provider.lower() == "local":
        from ruleout.models.embedded.reasoner import DEFAULT_MODEL, EmbeddedReasoner

        return EmbeddedReasoner(name or DEFAULT_MODEL)
    if provider and name.strip():
        return ChatReasoner(named_provider(provider.strip().lower(), name.strip(), settings), settings)
    named = repr(model) if isinstance(model, str) else f"of type {type(model).__name__}"
    raise InputError(
        f"Unknown model {named}; use local, local:<hub name or folder>, or a provider and a name, "
        "such as openai:<name>, google_genai:<name>, anthropic:<name> or ollama:<name>."
    )


def _in_roles(writer: Reasoner, judge: Reasoner, prompts: Mapping[str, str]) -> Reasoner:
    """A prompt goes to the model whose role uses it. Either role may use `system` and `direct`."""
    has = [model.prompts.templates for model in (writer, judge)]
    judging = {name for name in prompts if name.startswith(_JUDGING_PROMPTS) or name in has[1].keys() - has[0].keys()}
    shared = {name for name in prompts if name in ("system", "direct") and name in has[1]}
    return Roles(
        _with_prompts(writer, {name: prompts[name] for name in prompts if name not in judging}),
        _with_prompts(judge, {name: prompts[name] for name in judging | shared}),
    )


def _with_prompts(model: Reasoner, prompts: Mapping[str, str]) -> Reasoner:
    """A copy, if any prompt changes. No thresholds have been fitted under the new ones."""
    if not prompts:
        return model
    twin = copy(model)
    twin.prompts = model.prompts.replacing(prompts)
    twin.calibration = model.calibration.model_copy(update={"fitted": False})
    return twin
