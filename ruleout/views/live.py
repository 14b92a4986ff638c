"""Shows a run's events on standard error as they happen, and clears them when it ends."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from ruleout.api import Listener
from ruleout.graphs.runtime.events import Event
from ruleout.views.text import shortened, showable

_COLOURS = {"checked": "dim", "fell": "red", "revived": "green"}
_MOST_LINES = 12


@contextmanager
def live_events() -> Iterator[Listener | None]:
    """Yields the `on_event` for `solve`: None unless standard error is a terminal."""
    console = Console(stderr=True)
    if not (console.file.isatty() and console.is_interactive):
        yield None
        return
    lines: list[Text] = []
    display = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)

    def show(event: Event) -> None:
        lines.append(_line(event))
        display.start()  # Only now: until the first event, a download's progress bar may have the terminal.
        display.update(Group(*lines[-_MOST_LINES:]), refresh=True)

    try:
        yield show
    finally:
        display.stop()


def _line(event: Event) -> Text:
    found = event.get("failure") or ", ".join(event.get("verdicts", []))
    what = showable(f"{event['label']}. {shortened(event['text'], 40)}{': ' if found else ''}{found}")
    return Text.assemble((f"{event['event']:<8}", _COLOURS[event["event"]]), what, no_wrap=True, overflow="ellipsis")
