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
        first = self[start]
        for family in sorted(first.places, key=lambda family: first.places[family]):
            place, adjacent = first.places[family], family in ("bare letter", "bullet")
            for _, token in self.ahead(start + 1):
                step = token.places.get(family, -1) - place
                if family in token.places and (
                    family in ("box", "bullet") or step == 1 or (not place and 1 < step < 4)
                ):
                    if not place or (family == "letter" and token.style == first.style):
                        return family
                    break
                feedback = token.kind == "remark" or (token.kind == "option" and token.line.indent > first.line.indent)
                if (
                    family in token.places
                    or token.kind in ("number", "heading")
                    or ((adjacent or place) and not feedback)
                ):
                    break
                if token.kind == "answer" and token.label != "correct":
                    break
        return None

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
