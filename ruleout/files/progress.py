"""Notices and progress bars, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def notify(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def track(items: Iterable[T], description: str, total: int | None = None, unit: str = "it") -> Iterator[T]:
    """Shows a bar once the work has lasted long enough to need one."""
    return iter(tqdm(items, desc=description, total=total, unit=unit, delay=1.0, mininterval=0.5))
