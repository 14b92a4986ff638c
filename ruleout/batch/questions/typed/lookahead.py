"""What the lines after a line of a typed quiz show about it."""

from collections.abc import Iterator

from ruleout.batch.questions.typed.tokens import Family, Token

FARTHEST = 250
"""How many tokens are looked through, so that reading takes linear time."""


class Tokens(list[Token]):
    def first(self, start: int) -> Token | None:
        return next((token for _, token in self.ahead(start)), None)

    def ahead(self, start: int) -> Iterator[tuple[int, Token]]:
        """The tokens from `start` on that are not blank, with their places."""
        places = range(start, min(start + FARTHEST, len(self)))
        return ((place, self[place]) for place in places if self[place].kind != "blank")

    def family_at(self, start: int) -> Family | None:
        """The kind of list that begins at this token, if a second item follows."""
        places = self[start].places
        return next((family for family in sorted(places, key=places.__getitem__) if self._goes_on(start, family)), None)

    def _goes_on(self, start: int, family: Family) -> bool:
        first = self[start]
        place = first.places[family]
        # A dash, a bare "A" or a list that does not begin at A is weak evidence, so the next item must follow at once.
        weak = family in ("bare letter", "bullet") or place > 0
        for _, token in self.ahead(start + 1):
            if family in token.places:
                step = token.places[family] - place
                if place:
                    return family == "letter" and step == 1 and token.style == first.style
                return family in ("box", "bullet") or 0 < step < 4
            feedback = token.kind == "remark" or (token.kind == "option" and token.line.indent > first.line.indent)
            numbered = token.kind == "number" and token.style != "1"
            answers = token.kind == "answer" and token.label != "correct"
            if numbered or answers or token.kind == "heading" or (weak and not feedback):
                return False
        return False

    def has_answer(self, start: int) -> bool:
        """Whether an answer line comes before any other question's options."""
        for place, token in self.ahead(start):
            if token.kind == "answer" and token.style in (":", "：", "-", "=", ".") and token.label != "correct":
                return True
            if token.kind in ("number", "heading", "key heading") or (
                place > start and token.places.get("letter") == 0
            ):
                return False
        return False

    def has_options(self, start: int) -> bool:
        """Whether lettered options, or boxes to tick, come before the next number."""
        for place, token in self.ahead(start):
            if token.kind in ("number", "answer", "key heading"):
                return False
            if token.places.keys() & {"letter", "box"} and self.family_at(place) in ("letter", "box"):
                return True
        return False

    def is_question(self, place: int) -> bool:
        return self.has_options(place + 1) or self.has_answer(place + 1)
