"""Reads services' keys and addresses, and keeps the keys out of messages."""

import os
import re
from collections.abc import Iterable

from pydantic import HttpUrl, ValidationError

from ruleout.errors import InputError
from ruleout.language.sentences import one_line


def read_key(*variables: str) -> str | None:
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            # An HTTP library's complaint about such a header would quote it.
            if not re.fullmatch(r"[!-~]+", key):
                raise InputError(f"{variable} holds a space or another character that no key has.")
            return key
    return None


def checked_url(url: str, name: str) -> str:
    try:
        HttpUrl(url)
    except ValidationError:
        raise InputError(f"{name} must be an http or https address, such as http://localhost:8080/v1.") from None
    return url.strip().rstrip("/")


def without_keys(message: str, keys: Iterable[str]) -> str:
    """A service's own words, fit to show: one short line."""
    for key in filter(None, keys):
        message = message.replace(key, "***")
    return one_line(message)[:240].rstrip(".")
