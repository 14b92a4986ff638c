"""How one request is put to OpenAI or Azure, to Gemini, and to any other LangChain chat model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable
from pydantic import BaseModel, SecretStr

from ruleout.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_REPLY_LIMITS = ("max_tokens", "max_output_tokens", "num_predict")
_TIMEOUTS = ("request_timeout", "default_request_timeout", "timeout")
_ADDRESSES = ("azure_endpoint", "openai_api_base", "anthropic_api_url", "base_url")
_NAMES = ("deployment_name", "model_name", "model", "model_id")
_UNKNOWN_LONGEST_REPLY = 32_768
_SHORTEST_REPLY = 16  # The lowest limit that OpenAI accepts.
_SHORTEST_GEMINI_DEADLINE = 10  # Seconds. The service refuses a shorter one.


@dataclass(frozen=True)
class Request:
    messages: Sequence[BaseMessage]
    schema: dict[str, Any] | None = None
    """JSON Schema, with a title."""
    logprobs: bool = False
    sample: bool = False
    longest_reply: int | None = None
    """Set only when the token budget has less left than the model might write."""


class Provider:
    """Any chat model, with what is known of its service. Its own retries stay on: they have no common name."""

    key_advice = "check the model's API key"
    has_key = True
    gives_logprobs = False
    sends_old_limit = False
    """Whether a reply's limit is also sent as `max_tokens`, the only name that Ollama reads."""
    highest_limit: int | None = None
    """Lowered when the service refuses a reply's limit as too high."""

    def __init__(self, model: Any, settings: Settings, prefix: str = "") -> None:
        self.model = model
        self.takes_schema = hasattr(model, "with_structured_output")
        inner = getattr(model, "bound", model)
        self._fields = {**vars(inner), **(getattr(model, "kwargs", None) or {})}
        self.name = ":".join(filter(None, [prefix or type(inner).__name__, self._first(_NAMES, str)]))
        self.address: str = self._first(_ADDRESSES, str) or ""
        self.timeout: float = self._first(_TIMEOUTS, int | float) or settings.timeout
        self.keys = [field.get_secret_value() for field in self._fields.values() if isinstance(field, SecretStr)]

    @property
    def reply_range(self) -> tuple[int, int]:
        """The lowest limit on a reply that the service accepts, and the most tokens that it writes unchecked."""
        thinking = (self._first(["thinking"], dict) or {}).get("budget_tokens", 0)
        most = (self._first(["profile"], dict) or {}).get("max_output_tokens") or _UNKNOWN_LONGEST_REPLY
        own = self._first(_REPLY_LIMITS, int) or 0  # Ollama spells "no limit" as -1.
        return thinking + _SHORTEST_REPLY, own if own > 0 else most

    def runnable(self, request: Request) -> Runnable[Any, Any]:
        """What to invoke on the request's messages."""
        model: BaseChatModel = self._adjusted(request)
        if request.schema:
            with suppress(NotImplementedError, AttributeError):
                # The raw message, because LangChain's parsers complete JSON that was cut off.
                return model.with_structured_output(request.schema, include_raw=True).pick("raw")
            self.takes_schema = False
        return model

    def _adjusted(self, request: Request) -> Any:
        """The model, or a copy of it. Temperature is otherwise left alone: many models refuse one."""
        fields = vars(self.model) if isinstance(self.model, BaseModel) else {}
        changes: dict[str, Any] = {"temperature": 0.7} if request.sample and fields.get("temperature") == 0 else {}
        if longest := request.longest_reply:
            changes |= {name: longest for name in _REPLY_LIMITS if name in fields}
            if self.sends_old_limit:
                changes["extra_body"] = {**(fields.get("extra_body") or {}), "max_tokens": longest}
        return self.model.model_copy(update=changes) if changes else self.model

    def _first(self, names: Sequence[str], kind: Any) -> Any:
        return next((value for name in names if isinstance(value := self._fields.get(name), kind) and value), None)


class OpenAI(Provider):
    """Also Azure, and any server that speaks OpenAI's protocol."""

    def __init__(self, model: Any, settings: Settings, prefix: str = "openai") -> None:
        super().__init__(model, settings, prefix)
        changes: dict[str, Any] = {"disable_streaming": True, "streaming": False}
        if model.root_client is not None:
            client = model.root_client.with_options(max_retries=0, timeout=model.request_timeout or self.timeout)
            changes |= {"root_client": client, "client": client.chat.completions}
            self.address = str(client.base_url)
        self.model = model.model_copy(update=changes)
        self.key_advice = "check OPENAI_API_KEY" if prefix == "openai" else "check AZURE_OPENAI_API_KEY"
        reasons = (model.profile or {}).get("reasoning_output") and model.reasoning_effort != "none"
        self.gives_logprobs = not (reasons or model.use_responses_api)
        self.sends_old_limit = prefix == "openai" and not (model.profile or model.use_responses_api)

    def runnable(self, request: Request) -> Runnable[Any, Any]:
        options: dict[str, Any] = {"logprobs": True, "top_logprobs": 5} if request.logprobs else {}
        if request.schema:
            form = {"name": request.schema["title"], "strict": True, "schema": request.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": form}
        return Runnable.bind(self._adjusted(request), **options)


class Gemini(Provider):
    key_advice = "check GOOGLE_API_KEY"

    def __init__(self, model: Any, settings: Settings) -> None:
        super().__init__(model, settings, "google_genai")
        timeout = model.timeout or max(settings.timeout, _SHORTEST_GEMINI_DEADLINE)
        # Here max_retries counts attempts. LangChain fills in a temperature and a count that nobody asked for.
        changes = {"disable_streaming": True, "max_retries": 1, "timeout": timeout}
        unasked = {name: None for name in ("temperature", "n") if name not in model.model_fields_set}
        self.model = model.model_copy(update=changes | unasked)

    def runnable(self, request: Request) -> Runnable[Any, Any]:
        options = {"response_mime_type": "application/json", "response_json_schema": request.schema}
        return Runnable.bind(self._adjusted(request), **options if request.schema else {})


def provider_of(model: Runnable[Any, Any], settings: Settings) -> Provider:
    """Goes by the names of its classes, since importing a provider takes over a second."""
    classes = {kind.__name__ for kind in type(model).__mro__}
    if "AzureChatOpenAI" in classes:
        return OpenAI(model, settings, "azure_openai")
    if "ChatOpenAI" in classes:
        return OpenAI(model, settings)
    return Gemini(model, settings) if "ChatGoogleGenerativeAI" in classes else Provider(model, settings)
