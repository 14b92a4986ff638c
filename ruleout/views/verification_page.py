"""A checked text as HTML: each paragraph with its claims marked, beside their evidence. It needs no script."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from markupsafe import Markup

from ruleout.language import findings
from ruleout.result import Evidence
from ruleout.verification import Claim, Verification
from ruleout.views.excerpts import address_of
from ruleout.views.page import asset, render

_PARAGRAPH_END = re.compile(r"\n\s*\n|\Z")


class Piece(NamedTuple):
    text: str
    claim: Claim | None = None
    number: int = 0


def verification_page(checked: Verification) -> str:
    view = _view(checked, address_of)
    script = asset("links.js") if 'href="file:' in view.lower() else None
    return render("verification_page.html", title=findings.headline(checked), view=view, script=script)


def verification_fragment(checked: Verification) -> str:
    """For a notebook, from which no link to a file opens."""
    view = _view(checked, lambda _: None)
    return render("notebook.html", view=Markup("<style>{}</style>{}").format(asset("verification.css"), view))


def _view(checked: Verification, link: Callable[[Evidence], str | None]) -> Markup:
    return Markup(render("verification.html", checked=checked, rows=_rows(checked), findings=findings, link=link))


def _rows(checked: Verification) -> Iterator[list[Piece]]:
    """The whole text, cut into paragraphs, and each paragraph at its claims' edges."""
    text, position = checked.text, 0
    claims = deque(enumerate(checked.claims, 1))
    for ending in _PARAGRAPH_END.finditer(text):
        pieces = []
        while claims and claims[0][1].start < ending.start():
            number, claim = claims.popleft()
            pieces += [Piece(text[position : claim.start]), Piece(claim.text, claim, number)]
            position = claim.end
        pieces.append(Piece(text[position : ending.start()]))
        position = max(position, ending.end())
        if any(piece.text.strip() for piece in pieces):
            yield pieces
