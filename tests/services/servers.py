"""Loopback servers that follow the wire formats of OpenAI, Gemini, Anthropic, Ollama and Tavily, and inject faults."""

import json
import math
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from services.oracle import Oracle

KEY = "sk-loopback-0123456789"


@dataclass
class Exchange:
    path: str
    headers: dict
    body: dict
    prompt: str
    """The user's message, or the search query."""
    started: float
    ended: float = math.inf
    fault: str | None = None
    tokens: tuple[int, int] = (0, 0)
    """What the server reported: read, written."""


class Server:
    """`faults` is a list for the first requests, or a function from an Exchange to a fault's name or None."""

    def __init__(self, faults=(), delay=0.0):
        self.faults, self.delay, self.retry_after = faults, delay, "0"
        self.exchanges = []
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def prompts(self):
        return [exchange.prompt for exchange in self.exchanges]

    @property
    def tokens(self):
        return tuple(sum(exchange.tokens[side] for exchange in self.exchanges) for side in (0, 1))

    @property
    def round_trips(self):
        """The most requests that followed one another without overlapping."""
        trips, free = 0, 0.0
        for exchange in sorted(self.exchanges, key=lambda exchange: exchange.ended):
            if exchange.started >= free:
                trips, free = trips + 1, exchange.ended
        return trips

    @property
    def most_at_once(self):
        return max(sum(e.started <= at.started < e.ended for e in self.exchanges) for at in self.exchanges)

    def _answer(self, path, headers, body):
        exchange = Exchange(path, headers, body, self.prompt_of(body), time.monotonic())
        with self._lock:
            place = len(self.exchanges)
            self.exchanges.append(exchange)
        exchange.fault = self.faults(exchange) if callable(self.faults) else dict(enumerate(self.faults)).get(place)
        self._closing.wait(30 if exchange.fault == "timeout" else self.delay)
        exchange.ended = time.monotonic()
        if exchange.fault in ("timeout", "dropped"):
            return None
        if exchange.fault == "trickle":
            return 200, self._trickle(), {"Content-Length": 10_000}
        if exchange.fault == "not json":
            return 200, b"<html>Gateway</html>", {}
        status, payload = self.errors[exchange.fault] if exchange.fault in self.errors else self.reply(exchange)
        pause = {"Retry-After": self.retry_after} if exchange.fault == "429" and self.retry_after else {}
        return status, json.dumps(payload).encode(), pause

    def _trickle(self):
        while not self._closing.wait(0.02):
            yield b" "


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        if answer is None:
            self.close_connection = True
            return
        status, payload, headers = answer
        self.send_response(status)
        whole = isinstance(payload, bytes)
        length = {"Content-Length": len(payload)} if whole else {}
        for name, value in {"Content-Type": "application/json", **length, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for part in [payload] if whole else payload:
            self.wfile.write(part)

    def handle(self):
        with suppress(ConnectionError):  # The client gave up first.
            super().handle()

    def log_message(self, *_):
        pass


class ModelServer(Server):
    def __init__(self, model=None, **keywords):
        super().__init__(**keywords)
        self.model = model or Oracle()

    def written(self, exchange, limit):
        """The model's text after any fault, and whether it was cut off. A token is four characters."""
        text = self.model(exchange.prompt)
        spoilt = {
            "malformed": text[: len(text) // 2],
            "wrong fields": '{"verdict": 7}',
            "empty": "",
            "refusal": "",
            "safety": "",
        }
        text = spoilt.get(exchange.fault, text)
        kept = text[: 4 * limit] if limit else text
        exchange.tokens = len(self.billed(exchange.body)) // 4, len(kept) // 4
        return kept, exchange.fault == "cut off" or kept != text


def _openai_error(status, message, kind, code=None):
    return status, {"error": {"message": message, "type": kind, "param": None, "code": code}}


class OpenAIServer(ModelServer):
    """`odds`, if given, are the probabilities that it reports for the first token of each label."""

    errors = {  # noqa: RUF012
        "400": _openai_error(400, f"Bad request from {KEY}.", "invalid_request_error"),
        "wrong key": _openai_error(401, f"Incorrect API key: {KEY}", "invalid_request_error", "invalid_api_key"),
        "403": _openai_error(403, "Country not supported", "request_forbidden"),
        "404": _openai_error(404, "The model does not exist", "invalid_request_error", "model_not_found"),
        "429": _openai_error(429, "Rate limit reached", "requests", "rate_limit_exceeded"),
        "quota": _openai_error(429, "You exceeded your current quota", "insufficient_quota", "insufficient_quota"),
        "500": _openai_error(500, "The server had an error", "server_error"),
        "503": _openai_error(503, "Overloaded", "server_error"),
        "too long": _openai_error(400, "Too many tokens", "invalid_request_error", "context_length_exceeded"),
        "no logprobs": _openai_error(400, "Unsupported parameter: 'logprobs'", "invalid_request_error"),
        "no schema": _openai_error(400, "This response_format type is unavailable", "invalid_request_error"),
        "moderated": _openai_error(403, "This model requires moderation. Your input was flagged", None, 403),
        "firewall": _openai_error(403, "Request blocked", None),
        "surrogate": _openai_error(400, "Bad \ud83d", "invalid_request_error"),
        "502 in 200": (200, {"error": {"code": 502, "message": "Provider returned error"}}),
        "402 in 200": (200, {"error": {"code": 402, "message": "Add more credits"}}),
        "limit too high": _openai_error(400, "max_tokens is too large", "invalid_request_error"),
        "no max_tokens": _openai_error(400, "Unsupported parameter: 'max_tokens'", "invalid_request_error"),
    }

    def __init__(self, model=None, odds=None, **keywords):
        super().__init__(model, **keywords)
        self.odds, self.reports_usage = odds, True
        self.window = None
        """If set, it cuts a longer prompt to this many tokens without a word, as Ollama does."""
        self.keywords = {"model": "openai:loopback", "base_url": f"{self.url}/v1"}

    def prompt_of(self, body):
        return (body.get("messages") or body["input"])[-1]["content"]

    def billed(self, body):
        messages = body.get("messages") or body["input"]
        return "".join(message["content"] for message in messages) + json.dumps(body.get("response_format", ""))

    def reply(self, exchange):
        body = exchange.body
        if (form := body.get("response_format")) and not _is_strict(form["json_schema"]["schema"]):
            return _openai_error(400, "Invalid schema for response_format", "invalid_request_error")
        text, cut = self.written(exchange, body.get("max_completion_tokens"))
        read, written = exchange.tokens
        read = min(read, self.window or read)
        if exchange.path == "/v1/responses":
            return 200, _response(text, read, written)
        refusal = "I cannot help with that." if exchange.fault == "refusal" else None
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": None if refusal else text, "refusal": refusal},
            "finish_reason": "length" if cut else "content_filter" if exchange.fault == "safety" else "stop",
            "logprobs": {"content": self._logprobs(text)} if body.get("logprobs") and self.odds else None,
        }
        usage = {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
            "prompt_tokens_details": {"cached_tokens": read // 2},
            "completion_tokens_details": {"reasoning_tokens": written // 2},
        }
        reply = {"id": "c1", "object": "chat.completion", "created": 1, "model": body["model"], "choices": [choice]}
        reply |= {"system_fingerprint": "fp_ollama"} if self.window else {}
        return 200, {**reply, "service_tier": "flex", "usage": usage if self.reports_usage else None}

    def _logprobs(self, text):
        def entry(token, probability):
            return {"token": token, "logprob": math.log(probability), "bytes": list(token.encode())}

        top = [entry(*pair) for pair in self.odds.items()]
        return [
            {**entry(token, self.odds.get(token, 1)), "top_logprobs": top if token in self.odds else [entry(token, 1)]}
            for token in re.findall(r"\w{1,3}|\W+", text)
        ]


def _is_strict(schema):
    """OpenAI's strict mode wants every object closed, and all its fields required."""
    if schema["type"] == "array":
        return _is_strict(schema["items"])
    return schema["type"] != "object" or (
        schema.get("additionalProperties") is False
        and set(schema["required"]) == set(schema["properties"])
        and all(map(_is_strict, schema["properties"].values()))
    )


def _response(text, read, written):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": "loopback",
        "status": "completed",
        "output": [{"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": content}],
        "usage": {"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
    }


def _google_error(code, status, message, *details):
    typed = [{"@type": f"type.googleapis.com/google.rpc.{kind}", **fields} for kind, fields in details]
    return code, {"error": {"code": code, "message": message, "status": status, "details": typed}}


def _exhausted(period, delay):
    quota = {"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"}]}
    details = ("QuotaFailure", quota), ("RetryInfo", {"retryDelay": delay})
    return _google_error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota", *details)


class GeminiServer(ModelServer):
    errors = {  # noqa: RUF012
        "400": _google_error(400, "INVALID_ARGUMENT", f"Bad request from {KEY}."),
        "wrong key": _google_error(
            400, "INVALID_ARGUMENT", "API key not valid.", ("ErrorInfo", {"reason": "API_KEY_INVALID"})
        ),
        "403": _google_error(403, "PERMISSION_DENIED", f"Consumer 'api_key:{KEY}' has been suspended."),
        "404": _google_error(404, "NOT_FOUND", "The model is not found for API version v1beta"),
        "429": _exhausted("Minute", "0.3s"),
        "quota": _exhausted("Day", "20s"),
        "no credit": _google_error(429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."),
        "500": _google_error(500, "INTERNAL", "An internal error has occurred."),
        "503": _google_error(503, "UNAVAILABLE", "The model is overloaded."),
        "too long": _google_error(400, "INVALID_ARGUMENT", "The input exceeds the maximum number of tokens allowed"),
        "no schema": _google_error(400, "INVALID_ARGUMENT", "JSON mode is not enabled for this model"),
    }

    def __init__(self, model=None, **keywords):
        super().__init__(model, **keywords)
        self.keywords = {"model": "google_genai:gemini-3.8-flash", "base_url": self.url}

    def prompt_of(self, body):
        return body["contents"][-1]["parts"][0]["text"]

    def billed(self, body):
        return self.prompt_of(body) + json.dumps(body["generationConfig"].get("responseJsonSchema", ""))

    def reply(self, exchange):
        if exchange.fault == "refusal":
            return 200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        text, cut = self.written(exchange, exchange.body["generationConfig"].get("maxOutputTokens"))
        read, written = exchange.tokens
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
        candidate |= {"finishReason": "MAX_TOKENS"} if cut else {}
        usage = {
            "promptTokenCount": read,
            "cachedContentTokenCount": read // 2,
            "candidatesTokenCount": written - written // 2,
            "thoughtsTokenCount": written // 2,
            "totalTokenCount": read + written,
        }
        candidates = [{"finishReason": "SAFETY"} if exchange.fault == "safety" else candidate]
        return 200, {"candidates": candidates, "usageMetadata": usage, "modelVersion": "gemini-3.8-flash"}


def _anthropic_error(status, message):
    return status, {"type": "error", "error": {"type": "invalid_request_error", "message": message}}


class AnthropicServer(ModelServer):
    errors = {  # noqa: RUF012
        "wrong key": _anthropic_error(401, "invalid x-api-key"),
        "no credit": _anthropic_error(400, "Your credit balance is too low to access the Anthropic API."),
    }

    def __init__(self, model=None, **keywords):
        super().__init__(model, **keywords)
        self.keywords = {"model": "anthropic:loopback", "base_url": self.url}

    def prompt_of(self, body):
        return body["messages"][-1]["content"]

    billed = prompt_of

    def reply(self, exchange):
        body = exchange.body
        if body["max_tokens"] <= body.get("thinking", {}).get("budget_tokens", 0):
            return _anthropic_error(400, "`max_tokens` must be greater than `thinking.budget_tokens`")
        text, cut = self.written(exchange, body["max_tokens"])
        block = {"type": "text", "text": text}
        if body.get("tools"):
            block = {"type": "tool_use", "id": "t1", "name": body["tools"][0]["name"], "input": json.loads(text)}
        usage = dict(zip(("input_tokens", "output_tokens"), exchange.tokens, strict=True))
        reply = {"id": "m1", "type": "message", "role": "assistant", "model": body["model"], "content": [block]}
        return 200, {**reply, "stop_reason": "max_tokens" if cut else "end_turn", "usage": usage}


class OllamaServer(ModelServer):
    errors = {"wrong key": (401, {"error": "unauthorized"})}  # noqa: RUF012

    def __init__(self, model=None, **keywords):
        super().__init__(model, **keywords)
        self.keywords = {"model": "ollama:loopback:3b", "base_url": self.url}

    prompt_of = billed = AnthropicServer.prompt_of

    def reply(self, exchange):
        text, cut = self.written(exchange, exchange.body["options"].get("num_predict"))
        counts = dict(zip(("prompt_eval_count", "eval_count"), exchange.tokens, strict=True))
        reply = {"model": exchange.body["model"], "message": {"role": "assistant", "content": text}, "done": True}
        return 200, {**reply, "done_reason": "length" if cut else "stop", **counts}


class TavilyServer(Server):
    errors = {  # noqa: RUF012
        "400": (400, {"detail": {"error": f"Invalid request from {KEY}."}}),
        "wrong key": (401, {"detail": {"error": "Unauthorized: missing or invalid API key."}}),
        "403": (403, {"detail": {"error": "This account is suspended."}}),
        "429": (429, {"detail": {"error": "Too many requests."}}),
        "432": (432, {"detail": {"error": "This request exceeds your plan's usage limit."}}),
        "433": (433, {"detail": {"error": "This request exceeds the pay-as-you-go limit."}}),
        "500": (500, {"detail": {"error": "Internal Server Error"}}),
        "wrong fields": (200, {"results": [{"title": 7}]}),
        "empty": (200, {"query": "", "results": []}),
    }

    def __init__(self, page="The depot is in Oslo.", **keywords):
        super().__init__(**keywords)
        self.page = page

    def prompt_of(self, body):
        return body["query"]

    def reply(self, exchange):
        if len(exchange.prompt) > 400:
            return 400, {"detail": {"error": "Query is too long. Max query length is 400 characters."}}
        page = {"title": "Depots", "url": "https://depots.example/north", "content": self.page, "score": 0.9}
        return 200, {"query": exchange.prompt, "results": [page], "images": [], "response_time": 0.1}
