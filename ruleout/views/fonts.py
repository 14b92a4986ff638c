"""Gives Graphviz a font of its own, so that it draws the same on a machine that has none."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

FONT = "DejaVu Sans"
_SETTING = "FONTCONFIG_FILE"


@contextmanager
def bundled_font() -> Iterator[None]:
    """The font comes with matplotlib."""
    fonts = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
    before = os.environ.get(_SETTING)
    with TemporaryDirectory() as folder, _no_warnings():
        settings = Path(folder, "fonts.conf")
        places = f"<dir>{escape(str(fonts))}</dir><cachedir>{escape(folder)}</cachedir>"
        settings.write_text(f"<fontconfig>{places}</fontconfig>", encoding="utf-8")
        os.environ[_SETTING] = str(settings)
        try:
            yield
        finally:
            if before is None:
                del os.environ[_SETTING]
            else:
                os.environ[_SETTING] = before


@contextmanager
def _no_warnings() -> Iterator[None]:
    """The old Fontconfig in pygraphviz's wheel complains, from C, of a newer system's sample settings."""
    with Path(os.devnull).open("wb") as nowhere:
        errors = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(errors, 2)
            os.close(errors)
