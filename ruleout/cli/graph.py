"""`ruleout graph`."""

import sys
from collections.abc import Callable
from pathlib import Path

from ruleout.errors import InputError
from ruleout.files.atomic import check_writable, save
from ruleout.views.drawing import mermaid, png, svg
from ruleout.views.outline import Outline, strategy_outline

_FORMATS: dict[str, Callable[[Outline], str | bytes]] = {".svg": svg, ".png": png, ".mmd": mermaid}


def run(strategy: str, out: Path | None) -> int:
    if out is None:
        sys.stdout.write(mermaid(strategy_outline(strategy)))
        return 0
    if (draw := _FORMATS.get(out.suffix.lower())) is None:
        raise InputError(f"--out must end in .svg, .png or .mmd, not {out.name}.")
    check_writable(out)
    picture = draw(strategy_outline(strategy))
    save(out, picture.encode() if isinstance(picture, str) else picture)
    return 0
