"""An evaluation's output folder, which holds one sample under one set of conditions."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ValidationError

from ruleout.batch.conditions import MAY_CHANGE_ON_RESUMING
from ruleout.errors import InputError
from ruleout.files.atomic import save
from ruleout.files.locks import BusyError, locked
from ruleout.settings import Strategy

_RECORD = "run.json"
_NO_CAUSE = ("digest", "file", *MAY_CHANGE_ON_RESUMING)
_OUTPUTS = [
    *("docs", "examples.jsonl", "questions.jsonl", "items.jsonl", "report.md", "report.json"),
    *("accuracy.png", "share-answered.png"),
    *(f"{strategy}{ending}" for strategy in get_args(Strategy) for ending in (".jsonl", ".raw.jsonl")),
]


class Record(BaseModel):
    """run.json: what the folder's results were made under."""

    made_by: Literal["ruleout eval"]
    data: dict[str, Any] = {}
    conditions: dict[str, Any] = {}
    seconds: dict[str, float] = {}
    """The wall-clock time that each strategy has run for, over all its sittings."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = self._read_record()

    def results(self, strategy: str) -> Path:
        return self.path / f"{strategy}.jsonl"

    def has_results(self, strategy: str) -> bool:
        return self.results(strategy).exists() and self.results(strategy).stat().st_size > 0

    def refuse_if_used(self, before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
        """For conditions that have changed. Until there is a result, they may."""
        if any(map(self.has_results, get_args(Strategy))):
            differing = [name for name in {**before, **now} if before.get(name) != now.get(name)]
            changed = [name for name in differing if name not in _NO_CAUSE] or differing
            raise InputError(
                f"{self.path} holds results made under other conditions ({', '.join(changed)}); "
                "delete it or choose another --out."
            )

    def save_record(self) -> None:
        self.write(_RECORD, self.record.model_dump_json(indent=2) + "\n")

    def write(self, name: str, text: str) -> Path:
        """Whole or not at all, whenever the run is killed."""
        save(self.path / name, text.encode(errors="backslashreplace"))
        return self.path / name

    def write_lines(self, name: str, objects: Iterable[Mapping[str, Any]]) -> Path:
        return self.write(name, "".join(json.dumps(fields, ensure_ascii=False) + "\n" for fields in objects))

    def _read_record(self) -> Record:
        try:
            return Record.model_validate_json((self.path / _RECORD).read_bytes())
        except (FileNotFoundError, ValidationError):
            if taken := [name for name in (_RECORD, *_OUTPUTS) if (self.path / name).exists()]:
                raise InputError(f"{self.path} has a {taken[0]} of its own; choose another --out.") from None
            return Record(made_by="ruleout eval")


def holding_keys(path: Path, docs: Iterable[Path]) -> list[Path]:
    """What of an output folder must not be evidence: all of it, unless documents are kept there."""
    if not any(root.expanduser().resolve().is_relative_to(path.resolve()) for root in docs):
        return [path]
    return [path / name for name in (_RECORD, *_OUTPUTS) if name != "docs"]


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    try:
        path.mkdir(parents=True, exist_ok=True)
        with locked(path / _RECORD):
            yield Folder(path)
    except BusyError:
        raise BusyError(f"Another run is writing {path}.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}.") from error
