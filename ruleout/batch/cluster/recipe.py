"""What a worker is told, so that it can make the client's tools for itself. No key and no object is part of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from uuid import uuid4

from ruleout.batch.conditions import conditions
from ruleout.errors import InputError
from ruleout.graphs.eliminator import make_dependencies
from ruleout.models.roles import models_of
from ruleout.nodes.dependencies import Dependencies
from ruleout.settings import Settings

_NAMED_ONLY = (
    "With --scheduler, name the model as for --model and give documents with --docs: "
    "a model or retriever object may hold a key, and is not sent to the workers."
)


@dataclass(frozen=True)
class Recipe:
    keywords: dict[str, Any]
    """For `make_dependencies`."""
    conditions: dict[str, Any]
    run: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, deps: Dependencies) -> Self:
        check_for_cluster(deps.settings, {})
        if len(deps.sources.retrievers) > bool(deps.settings.docs):
            raise InputError(_NAMED_ONLY)
        names = [_portable_name(model.name) for model in models_of(deps.reasoner)]
        settings = {name: _absolute(value) for name, value in deps.settings.model_dump(exclude={"scheduler"}).items()}
        return cls(dict(zip(("model", "judge"), names, strict=False)) | settings, conditions(deps))

    def make_dependencies(self) -> Dependencies:
        deps = make_dependencies(**self.keywords).for_app(self.conditions.get("options"), review=False)
        deps.reasoner.name = self.conditions["model"]  # Results name a model's folder as the user did.
        return deps

    def check(self, deps: Dependencies) -> None:
        if differing := [name for name, value in conditions(deps).items() if value != self.conditions.get(name)]:
            raise InputError(f"It differs from this machine in its {' and '.join(differing)}.")


def check_for_cluster(settings: Settings, keywords: Mapping[str, Any]) -> None:
    """Refuses what a cluster cannot do, without connecting to it. `keywords` are the caller's own."""
    if settings.scheduler is None:
        return
    if not _is_an_address(settings.scheduler):
        raise InputError("--scheduler must be a tcp or tls address with a port, such as tcp://127.0.0.1:8786.")
    if not find_spec("distributed"):
        raise InputError('--scheduler needs the dask extra; in ruleout\'s folder, run pip install ".[dask]".')
    if settings.max_total_tokens is not None:
        raise InputError("--max-total-tokens cannot be kept across workers; with --scheduler, use --max-calls.")
    if settings.base_url and ((url := urlsplit(settings.base_url)).query or "@" in url.netloc):
        raise InputError(
            "With --scheduler, --base-url goes to the workers, so it cannot have a user name, password or query; "
            "put the key in each worker's environment."
        )
    named = all(isinstance(keywords.get(role), str | None) for role in ("model", "judge"))
    if keywords.get("retriever") is not None or not named:
        raise InputError(_NAMED_ONLY)


def _portable_name(model: str) -> str:
    provider, _, name = model.partition(":")
    if not name or not provider.islower():  # A model object is named after its class.
        raise InputError(_NAMED_ONLY)
    return f"local:{_absolute(Path(name))}" if provider == "local" and Path(name).expanduser().is_dir() else model


def _is_an_address(address: str) -> bool:
    try:
        url = urlsplit(address if "://" in address else f"tcp://{address}")
        bare = address.endswith(url.netloc) and "@" not in address
        return bare and address.startswith(("tcp://", "tls://", url.netloc)) and bool(url.hostname and url.port)
    except ValueError:
        return False


def _absolute(value: Any) -> Any:
    """A worker has a current folder and a home of its own."""
    if isinstance(value, list):
        return [_absolute(part) for part in value]
    return str(value.expanduser().absolute()) if isinstance(value, Path) else value
