"""What the user says of a file whose layout cannot be recognised."""

from collections.abc import MutableMapping
from typing import Any, Literal, Self, get_args

from pydantic import Field, field_validator

from ruleout.errors import InputError
from ruleout.settings import Flags

Role = Literal[
    "question", "option", "options", "answer", "right", "wrong", "wrong-count", "is-right",
    "id", "context", "kind", "picture", "extra",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)
_SPELT_OUT = {"tab": "\t", "\\t": "\t", "newline": "\n", "\\n": "\n"}


class Layout(Flags):
    column: tuple[tuple[Role, str], ...] = ()
    header: int | None = Field(default=None, ge=0)
    keys: Literal["letter", "text", "from-0", "from-1"] | None = None
    separator: str | None = Field(default=None, pattern='^[^"\r\n]$')
    option_separator: str | None = Field(default=None, min_length=1)

    @classmethod
    def take(cls, flags: MutableMapping[str, Any]) -> Self:
        """Removes its own flags from `flags`."""
        return cls.parse(**{name: flags.pop(name, None) for name in cls.model_fields})

    @field_validator("column", mode="before")
    @classmethod
    def _pairs(cls, flags: Any) -> Any:
        return [
            _pair(flag) if isinstance(flag, str) else flag for flag in ([flags] if isinstance(flags, str) else flags)
        ]

    @field_validator("separator", "option_separator", mode="before")
    @classmethod
    def _as_character(cls, text: Any) -> Any:
        return _SPELT_OUT.get(text.lower(), text) if isinstance(text, str) else text


def _pair(flag: str) -> tuple[str, str]:
    role, _, column = (part.strip() for part in flag.partition("="))
    if role.lower() not in ROLES or not column:
        raise InputError(f"--column takes ROLE=COLUMN, not {flag!r}. The roles are {', '.join(ROLES)}.")
    return role.lower(), column
