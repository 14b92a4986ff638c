"""How one request is put to OpenAI, to Gemini, and to any other LangChain chat model."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig
from pydantic import BaseModel, SecretStr

from ruleout.errors import InputError
from ruleout.services.keys import read_key
from ruleout.settings import Settings

_REPLY_LIMITS = ("max_tokens", "max_output_tokens", "num_predict")
_SHORTEST_GEMINI_DEADLINE = 10  # Seconds. The service refuses a shorter one.


@dataclass(frozen=True)
class Request:
    messages: Sequence[BaseMessage]
    schema: dict[str, Any] | None = None
    """JSON Schema, with a title."""
    logprobs: bool = False
    sample: bool = False
    longest_reply: int | None = None


class Provider:
    """Any chat model. It keeps its own time-outs and retries, which have no common names."""

    key_name = "the model's API key"
    gives_logprobs = False

    def __init__(self, model: Any, prefix: str = "") -> None:
        self.model = model
        self.takes_schema = hasattr(model, "with_structured_output")
        names = [getattr(model, field, None) for field in ("model_name", "model", "model_id")]
        kind = prefix or type(getattr(model, "bound", model)).__name__
        self.name = ":".join([kind, *[name for name in names if isinstance(name, str)][:1]])
        fields = vars(getattr(model, "bound", model)).values()
        self.keys = [field.get_secret_value() for field in fields if isinstance(field, SecretStr)]

    def send(self, request: Request, config: RunnableConfig) -> AIMessage:
        model = self._adjusted(request)
        if request.schema:
            try:
                structured = model.with_structured_output(request.schema, include_raw=True)
            except (NotImplementedError, AttributeError):
                self.takes_schema = False
            else:
                # The raw message, because LangChain's parsers complete JSON that was cut off.
                return _as_message(structured.invoke(request.messages, config)["raw"])
        return _as_message(model.invoke(request.messages, config))

    def _adjusted(self, request: Request) -> Any:
        """The model, or a copy of it. Temperature is otherwise left alone: many models refuse one."""
        fields = vars(self.model) if isinstance(self.model, BaseModel) else {}
        changes: dict[str, float] = {"temperature": 0.7} if request.sample and fields.get("temperature") == 0 else {}
        if longest := request.longest_reply:
            changes |= {name: min(fields[name] or longest, longest) for name in _REPLY_LIMITS if name in fields}
        return self.model.model_copy(update=changes) if changes else self.model


class OpenAI(Provider):
    key_name = "OPENAI_API_KEY"

    def __init__(self, model: Any, settings: Settings) -> None:
        changes: dict[str, Any] = {"disable_streaming": True, "streaming": False}
        if model.root_client is not None:
            client = model.root_client.with_options(max_retries=0, timeout=model.request_timeout or settings.timeout)
            changes |= {"root_client": client, "client": client.chat.completions}
        super().__init__(model.model_copy(update=changes), "openai")
        reasons = (model.profile or {}).get("reasoning_output") and model.reasoning_effort != "none"
        self.gives_logprobs = not (reasons or model.use_responses_api)

    @classmethod
    def named(cls, name: str, settings: Settings) -> Self:
        key = read_key(cls.key_name)
        if not key and not settings.base_url:
            raise InputError(f"The model openai:{name} needs a key; set {cls.key_name}.")
        from langchain_openai import ChatOpenAI

        model = ChatOpenAI(
            model=name,
            api_key=SecretStr(key or "no-key-given"),  # The client insists on one, even for a server that does not.
            base_url=settings.base_url,
            use_responses_api=False if settings.base_url else None,
        )
        return cls(model, settings)

    def send(self, request: Request, config: RunnableConfig) -> AIMessage:
        options: dict[str, Any] = {"logprobs": True, "top_logprobs": 5} if request.logprobs else {}
        if request.schema:
            form = {"name": request.schema["title"], "strict": True, "schema": request.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": form}
        return _as_message(self._adjusted(request).invoke(request.messages, config, **options))


class Gemini(Provider):
    key_name = "GOOGLE_API_KEY"

    def __init__(self, model: Any, settings: Settings) -> None:
        timeout = model.timeout or max(settings.timeout, _SHORTEST_GEMINI_DEADLINE)
        # Here max_retries counts attempts.
        changes = {"disable_streaming": True, "max_retries": 1, "timeout": timeout}
        super().__init__(model.model_copy(update=changes), "google_genai")

    @classmethod
    def named(cls, name: str, settings: Settings) -> Self:
        key = read_key(cls.key_name, "GEMINI_API_KEY")
        if not key:
            raise InputError(f"The model google_genai:{name} needs a key; set {cls.key_name} or GEMINI_API_KEY.")
        from langchain_google_genai import ChatGoogleGenerativeAI

        # It logs each blocked prompt at length, and the result names that already.
        logging.getLogger("langchain_google_genai.chat_models").setLevel(logging.ERROR)
        provider = cls(ChatGoogleGenerativeAI(model=name, api_key=key, base_url=settings.base_url), settings)
        provider.key_name = cls.key_name if read_key(cls.key_name) else "GEMINI_API_KEY"
        return provider

    def send(self, request: Request, config: RunnableConfig) -> AIMessage:
        options = {"response_mime_type": "application/json", "response_json_schema": request.schema}
        return _as_message(
            self._adjusted(request).invoke(request.messages, config, **options if request.schema else {})
        )


PROVIDERS: dict[str, type[OpenAI | Gemini]] = {"openai": OpenAI, "google_genai": Gemini}


def provider_of(model: Runnable[Any, Any], settings: Settings) -> Provider:
    """Goes by the names of its classes, since importing a provider takes over a second."""
    classes = {kind.__name__ for kind in type(model).__mro__}
    if "ChatOpenAI" in classes:
        return OpenAI(model, settings)
    return Gemini(model, settings) if "ChatGoogleGenerativeAI" in classes else Provider(model)


def _as_message(reply: object) -> AIMessage:
    return reply if isinstance(reply, AIMessage) else AIMessage(str(getattr(reply, "content", reply)))
