"""From `provider:name` to a chat model, and which key may go with it."""

import logging
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pydantic import ValidationError

from ruleout.errors import InputError
from ruleout.models.chat.providers import Provider, provider_of
from ruleout.services.keys import fit_to_show, read_key
from ruleout.settings import Settings

_KEY_VARIABLES = {
    "openai": ["OPENAI_API_KEY"],
    "google_genai": ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    "azure_openai": ["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"],
    "anthropic": ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    "ollama": [],
}
"""The providers whose clients are known to send a given key, and no other, to a given address."""
_INSTALLED_CLIENTS = {
    "openai": ("langchain_openai", "ChatOpenAI"),
    "azure_openai": ("langchain_openai", "AzureChatOpenAI"),
    "google_genai": ("langchain_google_genai", "ChatGoogleGenerativeAI"),
}
"""These come with ruleout, so they do not need the `langchain` package."""
_NO_KEY = "no-key-given"  # Without one, a client would send the provider's own from the environment.
_OLLAMA_WINDOW = 8192  # Tokens. Its default can be too small for a page of evidence and worked examples.


def named_provider(kind: str, name: str, settings: Settings) -> Provider:
    if kind not in _KEY_VARIABLES and (settings.base_url or settings.api_key_env):
        raise InputError(
            f"--base-url and --api-key-env work with {', '.join(_KEY_VARIABLES)}, and not with {kind}; "
            f"name an OpenAI-compatible server's model as openai:{kind}:{name}, or use the provider's own variables."
        )
    variable = _key_variable(kind, name, settings)
    key = read_key(variable) if variable else None
    # Gemini's client logs each blocked prompt at length, and the result names that already.
    logging.getLogger("langchain_google_genai.chat_models").setLevel(logging.ERROR)
    given = key if settings.api_key_env or kind in ("openai", "google_genai") else None
    try:
        model = _chat_model(kind, name, _arguments(kind, name, given, settings))
    except ImportError as error:
        raise InputError(f"The model {kind}:{name} needs another package. {error}.") from None
    except InputError:
        raise
    except ValueError as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
        cause = cause.removeprefix("Value error, ")
        raise InputError(f"Cannot use the model {kind}:{name}: {fit_to_show(cause, [key or ''])}.") from None
    provider = provider_of(model, settings)
    provider.name = f"{kind}:{name}"
    provider.keys.append(key or "")
    if variable:
        provider.key_advice = f"check {variable}" + (", which --api-key-env names" if settings.api_key_env else "")
    elif settings.base_url:
        provider.has_key, provider.key_advice = False, "name the variable that holds its key with --api-key-env"
    return provider


def _chat_model(kind: str, name: str, arguments: dict[str, Any]) -> Any:
    if kind in _INSTALLED_CLIENTS:
        module, client = _INSTALLED_CLIENTS[kind]
        return getattr(import_module(module), client)(model=name, **arguments)
    if find_spec("langchain") is None:
        raise InputError(
            f'The model {kind}:{name} needs the langchain extra; in ruleout\'s folder, run pip install ".[langchain]".'
        )
    from langchain.chat_models import init_chat_model

    return init_chat_model(name, model_provider=kind, **arguments)


def _key_variable(kind: str, name: str, settings: Settings) -> str | None:
    """A provider's own key is for the provider alone. Another server gets only the one that is named for it."""
    if settings.api_key_env:
        if not read_key(settings.api_key_env) and not settings.scheduler:  # On a cluster, the workers have it.
            raise InputError(f"--api-key-env names {settings.api_key_env}, which is not set.")
        return settings.api_key_env
    variables = [] if settings.base_url else _KEY_VARIABLES.get(kind, [])
    found = next((variable for variable in variables if read_key(variable)), None)
    if variables and not found:
        raise InputError(f"The model {kind}:{name} needs a key; set {' or '.join(variables)}.")
    return found


def _arguments(kind: str, name: str, key: str | None, settings: Settings) -> dict[str, Any]:
    url = settings.base_url
    key = key or (_NO_KEY if url or settings.api_key_env else None)
    if kind == "ollama":
        client = {"timeout": settings.timeout, "headers": {"authorization": f"Bearer {key}"} if key else {}}
        return {"base_url": url, "num_ctx": _OLLAMA_WINDOW, "client_kwargs": client}
    arguments: dict[str, Any] = {"api_key": key} if key else {}
    if kind == "azure_openai":
        arguments |= {"azure_deployment": name, **({"azure_ad_token": None} if key else {})}
    elif kind == "openai" and url:
        arguments["use_responses_api"] = False
    elif kind not in ("openai", "google_genai"):
        arguments |= {"timeout": settings.timeout, "max_retries": 0}
    return arguments | ({"azure_endpoint" if kind == "azure_openai" else "base_url": url} if url else {})
