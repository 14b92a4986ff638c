"""Gives Graphviz a font of its own, so that it draws the same on a machine that has none."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

FONT = "DejaVu Sans"
_FOLDER = Path(__file__).with_name("font")


@contextmanager
def bundled_font() -> Iterator[None]:
    """Shows Fontconfig a system with that one font. The old one in pygraphviz's wheel warns of a new one's settings."""
    with TemporaryDirectory() as root:
        places = f"<dir>{escape(str(_FOLDER))}</dir><cachedir>{escape(root)}</cachedir>"
        # Some versions look for a path under the root that they are given, and some take it as it stands.
        for folder in (Path(root), _under(root, Path(root))):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "fonts.conf").write_text(f"<fontconfig>{places}</fontconfig>", encoding="utf-8")
        shutil.copytree(_FOLDER, _under(root, _FOLDER))
        with _environment(FONTCONFIG_SYSROOT=root, FONTCONFIG_FILE=str(Path(root, "fonts.conf"))):
            yield


def _under(root: str, path: Path) -> Path:
    return Path(root, *path.parts[1:])


@contextmanager
def _environment(**variables: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
