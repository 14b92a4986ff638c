"""A JSON Lines file of results that a stopped run can take up again."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from ruleout.errors import InputError, RuleoutError, invalid
from ruleout.files.atomic import replacing
from ruleout.files.locks import locked
from ruleout.files.progress import notify
from ruleout.files.text import read_text
from ruleout.result import Result

_OPENING = b'{"version":1,"id":'


class ResultsFile:
    def __init__(self, file: BinaryIO, path: Path, run: str) -> None:
        self._file, self._path, self._run = file, path, run
        self._offsets: dict[int, int] = {}
        self.done: set[int] = set()
        """The question lines that have a result that no failure spoilt."""
        self._take_up()

    def write(self, result: Result) -> None:
        result.run = self._run
        self._note(result, self._file.tell())
        self._file.write(result.model_dump_json().encode() + b"\n")
        self._file.flush()

    def copy_in_order(self, target: BinaryIO) -> None:
        """One row per question, the latest, in the order of the questions."""
        for line in sorted(self._offsets):
            self._file.seek(self._offsets[line])
            target.write(self._file.readline())

    def _note(self, result: Result, offset: int) -> None:
        self._offsets[result.line or 0] = offset
        if not result.failed:
            self.done.add(result.line or 0)

    def _take_up(self) -> None:
        self._file.seek(0)
        offset = 0
        for text in self._file:
            try:
                result = Result.model_validate_json(text)
            except ValidationError as error:
                if _is_cut_short(text, error):
                    break
                raise InputError(f"{self._path} exists and is not a results file; choose another --out.") from None
            if result.run != self._run:
                raise InputError(
                    f"{self._path} holds results for other questions, documents or settings; "
                    "delete it or choose another --out."
                )
            if text.endswith(b"\n"):
                self._note(result, offset)
                offset += len(text)
        self._file.seek(offset)
        self._file.truncate()


def _is_cut_short(text: bytes, error: ValidationError) -> bool:
    """A kill or a full disk may end a row at any byte, and a power cut may leave zeros in its place."""
    begun = _OPENING.startswith(text.rstrip(b"\0")[: len(_OPENING)])
    return begun and not text.endswith(b"\n") and error.errors()[0]["type"] == "json_invalid"


@contextmanager
def open_results(path: Path, run: str) -> Iterator[ResultsFile]:
    """Rows are appended as they finish, and put in order when the run ends."""
    with ExitStack() as opening:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # Locked first, or the file might be one that a finishing run is about to replace.
            opening.enter_context(locked(path))
            file = opening.enter_context(path.open("a+b"))
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error
        held = opening.pop_all()
    try:
        with held:
            results = ResultsFile(file, path, run)
            yield results
            try:
                with replacing(path) as target:
                    results.copy_in_order(target)
                    file.close()  # Windows does not replace an open file.
            except RuleoutError as error:
                raise RuleoutError(f"{error} It has all the results; the same command finishes the run.") from error
    except OSError as error:
        raise RuleoutError(f"Cannot write {path}: {error.strerror}. The same command resumes the run.") from error


def read_results(path: Path) -> Iterator[Result]:
    """The rows of a results file, one at a time, or what `ask --json` printed."""
    for number, text in _json_texts(path):
        try:
            yield Result.model_validate_json(text)
        except ValidationError as error:
            is_json = error.errors()[0]["type"] != "json_invalid"
            if number > 1 and _is_cut_short(text, error):
                notify(f"The last row of {path} is unfinished, and was left out.")
                return
            fault = str(invalid(error)).lstrip(": ") if is_json else "Not valid JSON."
            raise InputError(f"Line {number} of {path} is not a result. {fault}") from None


def _json_texts(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each JSON object in the file, with the line that it starts on."""
    try:
        with path.open("rb") as file:
            if not path.is_file() or file.peek(2).startswith(b'{"'):
                lines: Iterable[bytes] = file
            else:
                # A shell that redirects output may re-encode it; Windows PowerShell writes UTF-16.
                lines = BytesIO(read_text(path).encode())
            numbered = enumerate(lines, 1)
            for number, line in numbered:
                if line.rstrip() == b"{":  # Indented, so it ends at the next brace in the margin.
                    inside = takewhile(lambda text: not text.startswith(b"}"), (text for _, text in numbered))
                    yield number, b"".join([line, *inside, b"}"])
                elif line.strip():
                    yield number, line
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
