"""Reads services' keys and addresses, and keeps the keys out of messages."""

import os
import re
from collections.abc import Iterable

from pydantic import HttpUrl, ValidationError

from ruleout.errors import InputError
from ruleout.language.sentences import one_line

_TOKEN = re.compile(r"[\w-]{12,}", re.A)


def read_key(*variables: str) -> str | None:
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            # An HTTP library's complaint about such a header would quote it.
            if not re.fullmatch(r"[!-~]+", key):
                raise InputError(f"{variable} holds a space or another character that no key has.")
            return key
    return None


def checked_variable(name: str) -> str:
    """The message does not repeat the name, since people give the key itself by mistake."""
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.A) or (name not in os.environ and _could_be_a_key(name)):
        raise InputError("--api-key-env takes the name of an environment variable, such as MY_KEY, and not the key.")
    return name


def checked_url(url: str, name: str) -> str:
    try:
        HttpUrl(url)
    except ValidationError:
        raise InputError(f"{name} must be an http or https address, such as http://localhost:8080/v1.") from None
    return url.strip().rstrip("/")


def without_keys(text: str, keys: Iterable[str]) -> str:
    """Hides the known keys, and any other long run of letters and digits that could be one."""
    for key in filter(None, keys):
        text = text.replace(key, "***")
    return _TOKEN.sub(lambda found: "***" if _could_be_a_key(found[0]) else found[0], well_formed(text))


def _could_be_a_key(token: str) -> bool:
    return token.startswith("sk-") or any(len(part) >= 20 and not part.isalpha() for part in re.split("[-_]", token))


def fit_to_show(message: str, keys: Iterable[str]) -> str:
    """A service's own words, as one short line without keys."""
    return one_line(without_keys(message, keys))[:240].rstrip(".") or "it gave no reason"


def well_formed(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file or checkpoint can then hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
