"""Reads a reply that arrived as a success, and refuses one that is cut off, blocked, or made from half a prompt."""

import json
import math
import re

from langchain_core.messages import AIMessage

from ruleout.errors import CallError, TransientError
from ruleout.language.sentences import count_words
from ruleout.models.chat.faults import CutOffError, refused
from ruleout.services.keys import well_formed

_CUT_OFF = {"length", "max_tokens"}
_REFUSED = {"refusal", "content_filter"}
_THOUGHT_OPENS = re.compile(r"<think(?:ing)?>", re.I)
_THOUGHT_CLOSES = re.compile(r"</think(?:ing)?>", re.I)
_SMALLEST_WINDOW = 1000  # Tokens.


def as_message(reply: object) -> AIMessage:
    return reply if isinstance(reply, AIMessage) else AIMessage(str(getattr(reply, "content", reply)))


def written(reply: AIMessage) -> str:
    """All that the model wrote, its thoughts included."""
    return json.dumps(reply.tool_calls[0]["args"]) if reply.tool_calls else well_formed(str(reply.text))


def answer_of(reply: AIMessage) -> str:
    """What the model wrote after thinking. The opening tag is missing where it was part of the server's template."""
    after = _THOUGHT_CLOSES.split(written(reply))[-1]
    return _THOUGHT_OPENS.split(after)[0].strip()


def check_finish(reply: AIMessage) -> None:
    """A reply can be cut off or blocked and still arrive as a success, even with JSON that parses."""
    details = reply.response_metadata
    names = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason")
    reasons = {str(details.get(name)).lower() for name in names}
    blocked = (details.get("prompt_feedback") or {}).get("block_reason")
    if reasons & _REFUSED or blocked or any(block["type"] == "refusal" for block in reply.content_blocks):
        raise refused()
    if reasons & _CUT_OFF:
        raise CutOffError
    if "error" in reasons:
        raise TransientError("the model's server failed in the middle of its reply")
    if not answer_of(reply):
        raise TransientError("the model's reply was empty", pause=0)


def check_prompt_was_read(reply: AIMessage, prompt: str) -> None:
    """Ollama drops the start of a prompt that is over its window, and says so only by the tokens that it counts.

    No tokenizer makes fewer tokens than words. A prompt that was only just too long fills the window exactly.
    """
    read, details = reply.usage_metadata["input_tokens"] if reply.usage_metadata else 0, reply.response_metadata
    if read < _SMALLEST_WINDOW:
        return
    is_ollama = details.get("system_fingerprint") == "fp_ollama" or details.get("model_provider") == "ollama"
    fills_window = abs(read - 2 ** round(math.log2(read))) <= 2
    if read < 0.8 * count_words(prompt) or (is_ollama and fills_window):
        raise CallError(
            f"the server cut the prompt to {read:,} tokens; give the model a larger window "
            "(for Ollama, num_ctx or OLLAMA_CONTEXT_LENGTH)"
        )
