"""The settings of a run. The command line's flags and the Python keywords are both these names."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypedDict

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ruleout.errors import invalid
from ruleout.services.keys import checked_url, checked_variable

Strategy = Literal["ruleout", "iep", "iep-cot", "direct", "cot", "self-consistency", "rag"]


class Flags(BaseModel):
    """A model whose fields are both the command line's flags and Python's keywords."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def parse(cls, **given: Any) -> Self:
        """Checks the given values. One that is None keeps its default."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            raise invalid(error) from None


class Settings(Flags):
    docs: list[Path] = Field(default_factory=list)
    withheld: list[Path] = Field(default_factory=list)
    """Files and folders under `docs` that are never evidence, such as those that hold the key."""
    web: bool = False
    base_url: str | None = None
    api_key_env: str | None = None
    """The name of the variable that holds the key for `base_url`."""
    strategy: Strategy = "ruleout"
    effort: Literal["thorough", "fast"] = "thorough"
    self_ask: bool = False
    examples: Path | None = None
    shots: int | None = Field(None, ge=0, le=64)
    prompts: Path | dict[str, str] | None = None
    calibration: Path | None = None
    candidates: int = Field(4, ge=1, le=26)
    samples: int = Field(5, ge=1, le=64)
    max_rounds: int = Field(2, ge=0)
    max_calls: int | None = Field(None, ge=1)
    max_total_tokens: int | None = Field(None, ge=1)
    concurrency: int = Field(16, ge=1, le=256)
    timeout: float = Field(120, gt=0, le=3600)
    scheduler: str | None = None

    @field_validator("docs", mode="before")
    @classmethod
    def _one_or_many(cls, docs: Any) -> Any:
        paths = [docs] if isinstance(docs, str | Path) else docs
        if isinstance(paths, list | tuple) and "" in paths:
            raise ValueError("the path is empty")  # As a Path it would be the current folder.
        return paths

    @field_validator("base_url")
    @classmethod
    def _an_address(cls, url: str | None) -> str | None:
        return url if url is None else checked_url(url, "--base-url")

    @field_validator("api_key_env")
    @classmethod
    def _a_variable(cls, name: str | None) -> str | None:
        return name if name is None else checked_variable(name)

    def call_budget(self, options: int) -> int:
        return self.max_calls or 100 + 30 * options


PathLike = str | os.PathLike[str]


class SettingKeywords(TypedDict, total=False):
    """The settings as Python keywords, for type checkers. None keeps a default."""

    docs: PathLike | Sequence[PathLike] | None
    withheld: Sequence[PathLike] | None
    web: bool | None
    judge: Any
    """A second model, given as `model` is. It is no setting, since an object may hold a key."""
    base_url: str | None
    api_key_env: str | None
    strategy: Strategy | None
    effort: Literal["thorough", "fast"] | None
    self_ask: bool | None
    examples: PathLike | None
    shots: int | None
    prompts: PathLike | Mapping[str, str] | None
    calibration: PathLike | None
    candidates: int | None
    samples: int | None
    max_rounds: int | None
    max_calls: int | None
    max_total_tokens: int | None
    concurrency: int | None
    timeout: float | None
