"""What a set is made of, and how its items are split and ordered."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ruleout import Result
from ruleout.files.cache import cache_folder
from ruleout.files.locks import locked

Part = Literal["tune", "report"]
Marks = dict[str, bool | int | None]
"""One item's measures by name. Booleans are printed as a share, integers as a median, and None is left out.

Every set gives `right` and `answered`.
"""


@dataclass(frozen=True)
class Item:
    id: str
    part: Part
    question: dict[str, Any]
    """All that the product is given."""
    gold: dict[str, Any]
    """The labels, which only marking reads."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Keywords of `create_eliminator`, such as `docs`. Items with equal settings share a graph."""
    baseline_options: list[str] | None = None
    """The options for a strategy that can ask or decline only by choosing an option that says so."""


@dataclass(frozen=True)
class Set:
    load: Callable[[Path], Iterable[Item]]
    """From the data folder to the items of both parts."""
    mark: Callable[[Item, Result], Marks]
    ask: Callable[..., Any] | None = None
    """For a set that does not go through `create_eliminator`: a replacement for `runs.ask`."""
    summarise: Callable[[Sequence[dict[str, Any]]], Mapping[str, str]] | None = None
    """From the records of a run to figures that are no share or median, such as F1."""

    def items(self, data: Path, part: Part, limit: int | None = None) -> list[Item]:
        """In a fixed order, so that a smaller limit gives a prefix of a larger one."""
        return sorted((item for item in self.load(data) if item.part == part), key=lambda item: digest(item.id))[:limit]


def digest(text: str) -> str:
    """A seeded lot for ordering and naming, which is the same in every Python."""
    return hashlib.sha256(f"scoreboard {text}".encode()).hexdigest()[:16]


def alternate(groups: Iterable[Any]) -> dict[Any, Part]:
    """The part of each group: sorted, the first, third and so on are for tuning."""
    return {group: "report" if place % 2 else "tune" for place, group in enumerate(sorted(set(groups)))}


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def pick(row: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: row[name] for name in names if name in row}


def as_folder(documents: Mapping[str, str]) -> Path:
    """Writes documents to a folder in the cache that is named after them, so that later runs reuse its index."""
    folder = cache_folder("scoreboard") / digest(json.dumps(documents, sort_keys=True))
    with locked(folder.with_suffix(".lock"), "writing a set's documents"):
        if not folder.is_dir():
            (partial := folder.with_suffix(".partial")).mkdir(exist_ok=True)
            for name, text in documents.items():
                (partial / name).write_text(text, encoding="utf-8")
            partial.rename(folder)
    return folder
