"""What is noted while a strategy runs: its time, and if asked its prompts and replies."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ruleout.evals.folder import Folder
from ruleout.models.meter import current_transcript

_SAVE_EVERY = 1.0  # seconds


@contextmanager
def timed(folder: Folder, strategy: str) -> Iterator[None]:
    """Saves the time as it goes, since a killed run has no chance to."""
    started = time.monotonic() - folder.record.seconds[strategy]
    ended = threading.Event()

    def save() -> None:
        folder.record.seconds[strategy] = round(time.monotonic() - started, 3)
        folder.save_record()

    def keep_saving() -> None:
        while not ended.wait(_SAVE_EVERY):
            with suppress(OSError):  # The last save reports it.
                save()

    saver = threading.Thread(target=keep_saving, name="ruleout-clock", daemon=True)
    saver.start()
    try:
        yield
    finally:
        ended.set()
        saver.join()
        save()


@contextmanager
def transcribed(path: Path) -> Iterator[None]:
    """Appends each prompt and its reply to a JSON Lines file."""
    lock = threading.Lock()

    def keep(prompt: str, reply: str) -> None:
        with lock, path.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(json.dumps({"prompt": prompt, "reply": reply}, ensure_ascii=False) + "\n")

    token = current_transcript.set(keep)
    try:
        yield
    finally:
        current_transcript.reset(token)
