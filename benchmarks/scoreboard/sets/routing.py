"""Messages to route among fixed options: Banking77's tickets, and CLINC150's requests in and out of scope."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.scoreboard.items import Item, Marks, Part, Set, alternate, digest
from benchmarks.scoreboard.marks import among, basic
from ruleout import Result

_PARTS: tuple[Part, ...] = ("tune", "report")
_SHOTS = 5
Intents = dict[str, list[str]]
"""Each intent's messages, in a seeded order."""


def banking(data: Path, shots: int) -> Iterator[Item]:
    """Each part has its own 5 examples and 10 tickets of every intent."""
    for part, intents in _banking_intents(data).items():
        yield from _in_scope(intents, part, shots, each=10)


def banking_out_of_scope(data: Path, shots: int) -> Iterator[Item]:
    """CLINC's messages that fit none of its own intents, against Banking77's options."""
    for part, intents in _banking_intents(data).items():
        yield from _out_of_scope(_strays(data, part), intents, part, shots)


def clinc(data: Path, shots: int, size: int) -> Iterator[Item]:
    """The parts share no intent. Each part's 75 are dealt into sets of `size` options, as if for several desks."""
    every = _by_intent(_clinc(data)["train"])
    parts = alternate(every)
    for part in _PARTS:
        names = sorted((name for name in every if parts[name] == part), key=digest)
        desks = [{name: every[name] for name in names[first : first + size]} for first in range(0, len(names), size)]
        for place, intents in enumerate(desks):
            yield from _in_scope(intents, part, shots, each=4)
            yield from _out_of_scope(_strays(data, part)[place :: len(desks)], intents, part, shots)


def mark(item: Item, result: Result) -> Marks:
    """A message that has an intent is not right as `none_survives`, whatever the best guess."""
    intent, declined = item.gold["intent"], result.status == "none_survives"
    right = declined if intent is None else result.answer_text == intent and not declined
    return {
        **basic(result, right),
        "in scope: right": among(intent is not None, right),
        "in scope: answered": among(intent is not None, result.status == "answered"),
        "in scope: none_survives": among(intent is not None, declined),
        "out of scope: none_survives": among(intent is None, declined),
    }


def _in_scope(intents: Intents, part: Part, shots: int, each: int) -> Iterator[Item]:
    settings = _settings(intents, shots)
    for name, messages in intents.items():
        for message in messages[_SHOTS : _SHOTS + each]:
            yield Item(digest(message), part, {"question": message}, {"intent": name}, settings)


def _out_of_scope(messages: list[str], intents: Intents, part: Part, shots: int) -> Iterator[Item]:
    settings = _settings(intents, shots)
    return (Item(digest(message), part, {"question": message}, {"intent": None}, settings) for message in messages)


def _settings(intents: Intents, shots: int) -> dict:
    return {
        "options": [{"text": name, "examples": found[:shots]} if shots else name for name, found in intents.items()]
    }


def _banking_intents(data: Path) -> dict[Part, Intents]:
    with (data / "banking77/train.csv").open(encoding="utf-8", newline="") as file:
        intents = _by_intent((row["text"], row["category"]) for row in csv.DictReader(file))
    return {part: {name: found[place::2] for name, found in intents.items()} for place, part in enumerate(_PARTS)}


def _by_intent(labelled: Iterable[tuple[str, str]]) -> Intents:
    intents = defaultdict(list)
    for message, name in sorted({text.strip(): name for text, name in labelled}.items(), key=lambda x: digest(x[0])):
        intents[name].append(message)
    return dict(sorted(intents.items()))


def _strays(data: Path, part: Part) -> list[str]:
    return [message for message, _ in _clinc(data)["oos_train" if part == "tune" else "oos_val"]]


def _clinc(data: Path) -> dict:
    return json.loads((data / "clinc150/data_small.json").read_text(encoding="utf-8"))


_LOADERS = {
    "banking77": banking,
    "banking77-out-of-scope": banking_out_of_scope,
    "clinc-75": partial(clinc, size=75),
    "clinc-5": partial(clinc, size=5),
}
SETS = {
    name + suffix: Set(partial(load, shots=shots), mark)
    for name, load in _LOADERS.items()
    for suffix, shots in (("", 0), ("-examples", _SHOTS))
}
