"""Gathers the tokens of a typed quiz into questions.

Text is given to a question or an option only where its place shows that it belongs there. Any other text could be
an explanation, which gives the key away, so it is kept as a remark or passed over with a note.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from ruleout.batch.questions.bank import Entry, UnjudgeableError
from ruleout.batch.questions.marks import shows_a_key
from ruleout.batch.questions.typed import key_lists, loose_text
from ruleout.batch.questions.typed.drafts import Draft, Option, asks, entry_of, is_marked
from ruleout.batch.questions.typed.lines import Line, text_document
from ruleout.batch.questions.typed.lookahead import FARTHEST, Tokens
from ruleout.batch.questions.typed.tokens import VAGUE_ANSWER_WORDS, Family, Token, bullet_of, token_of, tokens_of

_RANKS: dict[Family, int] = {"bullet": 0, "roman": 1, "number": 1, "bare letter": 1, "letter": 2, "box": 2}
"""Of two lists in one question, the later holds the options unless it ranks lower."""
_CITES_LETTERS = re.compile(r"(?i)(?:both |only )?\(?[a-e]\)?(?:,| and| only| &|$)")


def read_typed(lines: Sequence[Line], notes: list[str]) -> list[Entry]:
    labelled = _Reader(tokens_of(lines), notes).read()
    drafts = labelled or loose_text.plain_questions(lines, notes)
    entries = [entry_of(draft) for draft in drafts]
    for draft, entry in zip(labelled, entries, strict=False):
        if not (entry.options or entry.key or entry.fault or draft.asks) and entry.fields["question"][-1:] not in ".:":
            entry.fault = UnjudgeableError("It has no options and no key, and may be a heading.")
    loose_text.take_keys_after_questions(entries, notes)
    return _without_students_copy(entries, notes)


def question_with_options(text: str) -> Entry | None:
    """For a cell that holds a question together with its lettered options."""
    if not re.search(r"\s\*?\(?[Bb][.)]", text):
        return None
    drafts = _Reader(tokens_of(text_document(text, markdown=False).lines), []).read()
    return entry_of(drafts[0]) if len(drafts) == 1 and drafts[0].family == "letter" else None


def _without_students_copy(entries: list[Entry], notes: list[str]) -> list[Entry]:
    """A file may hold the quiz twice: for the students, and then with its keys."""
    first, second = entries[: len(entries) // 2], entries[len(entries) // 2 :]
    twice = [entry.fields["question"] for entry in first] == [entry.fields["question"] for entry in second]
    if twice and not any(map(shows_a_key, first)) and any(map(shows_a_key, second)):
        notes.append("The questions are given twice; only the copy with the keys is read.")
        return second
    return entries


def _after(number: str) -> str:
    return str(int(number) + 1) if number.isdecimal() else ""


class _Reader:
    def __init__(self, tokens: list[Token], notes: list[str]) -> None:
        self._tokens, self._notes, self._at = Tokens(key_lists.moved_to_the_end(tokens)), notes, 0
        self._drafts: list[Draft] = []
        self._waiting: list[Draft] = []
        """The drafts since the last list of keys."""
        self._draft: Draft | None = None
        self._in_stem = self._in_options = False
        self._remark = ""
        """The name of the remark that further text goes on with."""
        self._loose: list[Line] = []
        """Text that may go on with an option or a remark, or begin the next question."""
        self._passage = loose_text.Passage()
        self._type = ""
        """What a line such as "Type: F" has said of the next question."""

    def read(self) -> list[Draft]:
        while self._at < len(self._tokens):
            token = self._tokens[self._at]
            if self._waiting and key_lists.begins_at(self._tokens, self._at, self._waiting, self._in_stem):
                self._close()
                self._at = key_lists.read(self._tokens, self._at, self._waiting, self._notes)
                self._waiting = []
                continue
            self._at += 1
            if token.line.folded and self._draft and self._draft.answers and token.kind != "answer":
                self._draft.remarks["explanation"].append(token.line.text)
            elif token.kind == "number":
                self._number(token)
            elif token.kind == "option":
                self._option(token)
            elif token.kind in ("answer", "remark", "detail") and self._only_begins_like_a_label():
                self._text(token.line)
            elif token.kind in ("answer", "key heading"):
                self._answer(token)
            elif token.kind in ("remark", "detail"):
                self._remark_line(token)
            elif token.kind == "heading":
                self._heading(token)
            elif token.kind == "rule":
                self._rule(token)
            else:
                self._text(token.line)
        self._close()
        self._drop_headings()
        return self._drafts

    def _only_begins_like_a_label(self) -> bool:
        """A question without a number may begin "Solution:" or "Why?". Options and a key of its own then follow."""
        if (self._draft and not self._draft.answers) or any(line.text for line in self._loose[-3:]):
            return False
        following = next(self._tokens.ahead(self._at), None)
        listed = following and following[1].places.get("letter") == 0 and self._tokens.family_at(following[0])
        return bool(following and listed and self._tokens.has_answer(following[0]))

    def _numbered_list(self, start: int) -> list[int]:
        """The places of 1, 2, 3... with nothing between them, less a last one that is the next question."""
        first, places = self._tokens[start], [start]
        opening = self._draft.opening if self._draft else None
        nested = opening is not None and first.line.indent > opening.line.indent + 1
        for place, token in self._tokens.ahead(start + 1):
            alike = token.kind == "number" and token.style == first.style
            counts = token.label == _after(self._tokens[places[-1]].label) or (
                nested and token.label == "1"
            )  # As Markdown allows.
            if alike and counts and abs(token.line.indent - first.line.indent) < 2:
                places.append(place)
            elif token.kind != "text" or not (token.text[:1].islower() and token.line.indent):
                break
        last = places[-1]
        if (
            len(places) > 1
            and not nested
            and opening
            and opening.style == first.style
            and self._is_next(self._tokens[last])
        ):
            after = self._tokens.first(last + 1)
            set_apart = self._tokens[last - 1].kind == "blank" and self._tokens[start + 1].kind != "blank"
            starts_a_list = after is not None and after.kind == "number" and after.label == "1"
            answered = bool(self._draft and self._draft.answers) and self._tokens.has_answer(last + 1)
            evident = (answered or self._tokens.has_options(last + 1)) and not self._in_stem
            if set_apart or starts_a_list or evident or self._tokens[last].text.endswith("?"):
                places.pop()
        return places

    def _is_next(self, token: Token) -> bool:
        opening = self._drafts[-1].opening if self._drafts else None
        if opening is None or "number" not in opening.places:
            return token.places.get("number") == 0
        return token.places.get("number") == opening.places["number"] + 1

    def _number(self, token: Token) -> None:
        draft = self._draft
        if not token.label and draft and self._in_stem and not any(line.text for line in draft.stem):
            draft.stem = [token.body]  # "Question 1", then "Question: ...".
        elif draft and token.label == draft.number and (answer := token_of(token.body)).kind == "answer":
            self._answer(answer)  # "3. Answer: B"
        elif token.style in ("q", "#"):
            self._begin(token)
        elif not (token.label == "1" or self._runs_on(token)) or not self._take_list(self._numbered_list(self._at - 1)):
            self._begin(token) if self._numbers_a_question(token) else self._text(token.line)

    def _runs_on(self, token: Token) -> bool:
        """Whether it numbers an option, going on from those of the question before, as Word may."""
        earlier = self._drafts[-2:-1] if self._in_stem else [draft for draft in self._drafts[-1:] if not draft.opening]
        options = earlier[0].options if earlier else []
        last = options[-1].token if options else None
        return last is not None and last.kind == "number" and token.label == _after(last.label)

    def _numbers_a_question(self, token: Token) -> bool:
        """A wrapped line may begin with a year, a statement with a count, and an explanation may have steps."""
        opening = self._drafts[-1].opening if self._drafts else None
        alike, is_next = opening is None or opening.style == token.style, self._is_next(token)
        evident = self._tokens.is_question(self._at - 1)
        if self._in_stem and self._draft and self._draft.stem and not (alike and is_next):
            above = self._draft.stem[-1]
            ended = above.heading or not above.text or above.text.endswith((".", "?", ")", "_"))
            return ended and token.style != "1" and (alike or evident)
        wrapped_year = len(token.label) == 4 and any(line.text[-1:].islower() for line in self._loose[-1:])
        if token.style == "1" or wrapped_year:
            return is_next and (evident or asks(token.text)) and (alike or bool(token.text))
        if self._draft and opening and opening.style in ("q", "#"):
            return evident or (is_next and asks(token.text) and not self._remark)
        return evident or (is_next and alike) or (not self._remark and (is_next or alike or asks(token.text)))

    def _take_list(self, places: list[int]) -> bool:
        """Takes numbered lines as options, as part of the question or as a remark. False if they are questions."""
        items, draft, end = [self._tokens[place] for place in places], self._draft, places[-1] + 1
        if len(items) < 2:
            return False
        answered = self._tokens.has_answer(end)
        if 2 * sum(item.text.endswith("?") for item in items) > len(items) and not answered:
            return False
        keyed = answered or self._tokens.has_options(end) or any(map(is_marked, items))
        if draft and self._in_stem and draft.stem[0].heading and not draft.asks and not keyed:
            return False  # They stand under a numbered heading.
        above = next((line for line in reversed(self._loose) if line.text), Line(0, ""))
        led_in = above.text.endswith("?") or (keyed and (asks(above.text) or above.text.endswith(":")))
        cites = self._in_options and any(_CITES_LETTERS.match(item.text) for item in items)
        explains = bool(draft and draft.answers) and above.text.endswith(":") and not keyed
        if self._in_stem or cites or (led_in and not (draft and draft.opening)):
            for place, item in enumerate(items):
                item.label, item.places["number"] = str(place + 1) if item.label == "1" else item.label, place
            self._start_options(items[0], "number", replace=cites)
            for token in self._tokens[places[0] + 1 : end]:
                self._add_option(token) if token.kind == "number" else self._text(token.line)
        elif (self._remark or explains) and not loose_text.is_section_title(above):
            self._loose += [token.line for token in self._tokens[places[0] : end]]
        else:
            return False
        self._at = end
        return True

    def _option(self, token: Token) -> None:
        draft, at = self._draft, self._at - 1
        if (
            self._in_options
            and not token.text
            and token.label
            and not self._lists_next()
            and self._repeats_a_label(token)
        ):
            self._answer(Token("answer", token.line, token.line, "answer", ":"))  # "(B)" under the options.
        elif draft and draft.options and self._continues_options(draft, token):
            self._add_option(token)
        elif "bullet" in token.places and not token.label and token.text.endswith("?") and not self._awaits_options():
            self._begin(token)
        elif (family := self._tokens.family_at(at)) and self._lists_options(token, family):
            self._start_options(token, family)
        elif token.label in ("A", "R") and token.style == "A:" and not family and (draft or self._loose):
            self._answer(Token("answer", token.line, token.body, "answer", ":"))
        else:
            self._text(token.line)

    def _repeats_a_label(self, token: Token) -> bool:
        return self._draft is not None and token.label in (option.token.label for option in self._draft.options[:30])

    def _awaits_options(self) -> bool:
        if self._draft and self._in_stem:
            return not (self._draft.opening and self._draft.opening.kind == "option")
        return bool(self._remark) or any(line.text.endswith("?") for line in self._loose[-2:])

    def _continues_options(self, draft: Draft, token: Token) -> bool:
        family, first = draft.family, draft.options[0].token
        if family is None or family not in token.places:
            return False
        if family in ("bullet", "box"):
            asked = token.text.endswith("?") and token.line.indent < first.line.indent
            between = [line for line in self._loose[-20:] if line.text and not (line.code or line.indent)]
            nested = token.line.indent > first.line.indent + 1
            return not (asked or nested or between) and (self._in_options or (family == "box" and not draft.answers))
        place, last = token.places[family], max(option.token.places[family] for option in draft.options[-30:])
        if not self._in_options:  # After one option's feedback comes the next option.
            return place == last + 1 and not draft.answers
        if place > last + 3 or (token.style == "A:" != first.style and place <= last):
            return False
        after_question = len(draft.options) > 1 and any(line.text.endswith("?") for line in self._loose[-2:])
        return not ((place <= first.places[family] or after_question) and self._tokens.family_at(self._at - 1))

    def _lists_options(self, token: Token, family: Family) -> bool:
        """Whether a list is a question's options, and not an explanation that goes through them again."""
        draft, at = self._draft, self._at - 1
        above = [line for line in self._loose[-FARTHEST:] if line.text]
        if draft is None:
            return bool(above) and (family != "bullet" or asks(above[-1].text) or self._is_keyed(at, family))
        if not draft.options and not draft.answers:
            return True
        if not above:
            if not draft.options:
                return not self._remark and family != "bullet"
            return self._in_options and _RANKS[family] >= _RANKS[draft.family or family]
        could_explain = draft.opening and (self._remark or (draft.answers and family != draft.family))
        if any(line.text.endswith("?") for line in above[-5:]) and not could_explain:
            return True
        if self._tokens.has_answer(at) and (draft.answers or not self._remark):
            return family != "bullet" or draft.family == "bullet"
        if draft.opening:
            return self._in_options and _RANKS[family] >= _RANKS[draft.family or family]
        set_apart = any(not line.text for line in self._loose[-FARTHEST:])
        return family == draft.family and (not self._remark or (set_apart and not draft.answers))

    def _is_keyed(self, start: int, family: Family) -> bool:
        if start and family in self._tokens[start - 1].places:
            return False  # The list was turned down at its first item.
        items = takewhile(lambda token: family in token.places, (token for _, token in self._tokens.ahead(start)))
        return self._tokens.has_answer(start) or any(is_marked(item) or item.body.emphasis() for item in items)

    def _start_options(self, token: Token, family: Family, replace: bool = False) -> None:
        draft = self._draft
        if draft and draft.options and self._in_options and (replace or self._holds_statements(draft, token, family)):
            draft.stem += [line for option in draft.options for line in (option.token.line, *option.more)] + self._loose
            draft.options, self._loose = [], []
        elif draft is None or ((draft.options or draft.answers) and any(line.text for line in self._loose)):
            draft = self._begin_unnumbered()
        elif not draft.options:
            self._settle_loose()
        draft.family = draft.family if draft.options else family
        self._add_option(token) if draft.family in token.places else self._text(token.line)

    def _holds_statements(self, draft: Draft, token: Token, family: Family) -> bool:
        """Whether the draft's list is part of its question, as in "I. ... II. ... Which are true? A) ..."."""
        earlier = draft.family or family
        if draft.is_marked or _RANKS[earlier] > _RANKS[family]:
            return False
        if earlier != family:
            return True
        return draft.options[0].token.style != token.style and bool(draft.opening or not draft.asks or not self._loose)

    def _add_option(self, token: Token) -> None:
        assert self._draft is not None
        self._settle_loose(between_options=True)
        unlabelled = bullet_of(token.line) if self._draft.family in ("bullet", "box") and token.label else None
        self._draft.options.append(Option(unlabelled or token))
        self._in_stem, self._in_options, self._remark = False, True, ""

    def _answer(self, token: Token) -> None:
        draft, text = self._draft, token.text if token.kind == "answer" else ""
        vague = re.fullmatch(VAGUE_ANSWER_WORDS, token.label) or token.style in ("is", "are")
        brief = bool(re.match(r"(?i)\W*(?:option )?(?:\w|true|false)(?:[).,:]|$| [-–(])", text))
        if not text and not (draft and draft.options) and self._lists_next():
            if token.kind == "key heading" or not draft:  # "Answers:" above the options, or the title of a key.
                return None
        elif vague and not brief and (draft is None or self._in_stem) and self._tokens.has_options(self._at):
            return self._text(token.line) if text else None
        if draft and self._in_options and token.label == "correct" and not brief and self._lists_next():
            return self._text(token.line)  # One option's feedback.
        above = [line for line in self._loose if line.text]
        if draft is None or (above and not vague and self._ends_another_question(draft, above)):
            if not above or (token.kind == "key heading" and draft is None):
                return self._text(token.line)
            draft = self._begin_unnumbered()
        if draft.answers and (vague or self._remark):
            return self._remark_line(Token("remark", token.line, token.line, "explanation"))
        self._settle_loose()
        text = text or self._next_paragraph()
        self._in_stem = self._in_options = False
        self._remark = ""
        if vague and draft.options and not brief and text.count(" ") > 8:
            self._remark = "explanation"
            draft.remarks[self._remark].append(text)
        elif text:
            draft.answers.append(text)
        return None

    def _ends_another_question(self, draft: Draft, above: list[Line]) -> bool:
        asked = any(line.text.endswith("?") for line in above)
        if not draft.answers:
            return asked and not self._remark and not draft.opening
        set_apart = any(not line.text for line in self._loose)
        return (not self._remark and (asked or not draft.opening)) or (not draft.opening and (asked or set_apart))

    def _lists_next(self) -> bool:
        following = self._tokens.first(self._at)
        return following is not None and following.kind == "option"

    def _next_paragraph(self) -> str:
        """The key under an "Answer:" that stands alone: a line, or the items of a list."""
        texts: list[str] = []
        for place, token in self._tokens.ahead(self._at):
            listed = token.kind == "option" and (not texts or place == self._at)
            apart = asks(token.text) and self._tokens.is_question(place)  # The answer was left blank.
            if not listed and (texts or token.kind != "text" or token.line.code or apart):
                break
            texts.append(token.line.text.strip() if token.label else token.text)
            self._at = place + 1
            if not listed:
                break
        return "\n".join(texts)

    def _remark_line(self, token: Token) -> None:
        draft = self._draft
        if token.kind == "detail" and (announced := re.fullmatch(r"Type: ?([A-Z]+)", token.text)):
            self._type = announced[1]
        above = next((line for line in reversed(self._loose) if line.text), None)
        if draft is None or (above and not draft.opening and above.text.endswith("?") and not self._remark):
            if token.kind == "remark" and above and asks(above.text):
                draft = self._begin_unnumbered()
            else:
                return  # It belongs to no question yet.
        if token.kind == "detail" and self._in_stem:
            draft.remarks["details"].append(token.text)
            return
        self._settle_loose()
        self._in_stem = self._in_options = False
        name = next((name for name in ("rationale", "feedback", "hint") if name in token.label), "explanation")
        self._remark = name if token.kind == "remark" else ""
        draft.remarks[self._remark or "details"].append(token.text)

    def _heading(self, token: Token) -> None:
        draft = self._draft
        opening = draft.opening if draft else None
        in_question = self._in_stem and opening and (not opening.text or opening.style != "#")
        if draft and in_question and (self._tokens.has_options(self._at) or not any(line.text for line in draft.stem)):
            self._text(token.line)
        elif token.text.endswith("?") and (not (opening and opening.label) or self._tokens.is_question(self._at - 1)):
            self._begin(token)
        else:
            self._close()
            self._passage = loose_text.Passage()
            self._loose = [token.line, token.line._replace(text="")]

    def _rule(self, token: Token) -> None:
        """It ends a remark, but a question's answer may still come after it."""
        if self._remark:
            self._settle_loose()
            self._remark = ""
        self._text(token.line._replace(text=""))

    def _text(self, line: Line) -> None:
        if self._draft and self._in_stem and self._ends_stem(self._draft, line):
            self._close()
        (self._draft.stem if self._draft and self._in_stem else self._loose).append(line)

    def _ends_stem(self, draft: Draft, line: Line) -> bool:
        """Whether it is the title of a section, after a question that has no options."""
        if not loose_text.is_section_title(line) or self._tokens.is_question(self._at - 1):
            return False
        following = self._tokens.first(self._at)
        offers_a_choice = line.text.lower().startswith("true") and not (following and following.label == "1")
        return not offers_a_choice and any(above.text[-1:] in "?." for above in draft.stem[1:][-1:] or draft.stem)

    def _begin(self, token: Token) -> None:
        self._close()
        if token.places.get("number") == 0:
            self._drop_headings()
        self._open(Draft(token.line.number, [token.body], token))

    def _begin_unnumbered(self) -> Draft:
        start = loose_text.stem_start(self._loose, after_question=self._draft is not None, in_remark=bool(self._remark))
        stem, self._loose = self._loose[start:], self._loose[:start]
        self._close()
        return self._open(Draft(stem[0].number if stem else self._tokens[self._at - 1].line.number, stem))

    def _open(self, draft: Draft) -> Draft:
        draft.context, draft.type, self._type = self._passage.text_for(draft.number), self._type, ""
        if self._drafts:  # Results are known by their line, and one line may hold two questions.
            draft.line = max(draft.line, self._drafts[-1].line + 1)
        self._drafts.append(draft)
        self._waiting.append(draft)
        self._draft, self._in_stem = draft, True
        return draft

    def _close(self) -> None:
        if found := loose_text.find_passage(self._loose):
            start, self._passage = found
            del self._loose[start:]
        elif any(map(loose_text.is_section_title, self._loose)):
            self._passage = loose_text.Passage()
        self._settle_loose()
        self._draft, self._in_stem, self._in_options, self._remark = None, False, False, ""

    def _settle_loose(self, between_options: bool = False) -> None:
        """Gives the loose text to the last option or the open remark, or passes it over."""
        draft, lines, self._loose = self._draft, self._loose, []
        if draft and self._in_options and lines:
            option = draft.options[-1]
            count = loose_text.continuation(draft, lines, between_options)
            option.more += lines[:count]
            lines = lines[count:]
            if verdict := loose_text.verdict_in(lines):
                option.token.mark += verdict
        filled = [line for line in lines if line.text]
        if draft and self._in_options and filled and (key := loose_text.bare_key(filled[0])):
            draft.answers.append(key)
            del filled[0]
        if draft and self._remark:
            draft.remarks[self._remark] += [line.text.strip() for line in filled]
        elif filled and not all(line.heading for line in filled):
            self._notes.append(loose_text.passed_over(filled))

    def _drop_headings(self) -> None:
        """Numbered instructions before the first question, and numbered headings, are no questions."""
        last = self._drafts[-1] if self._drafts else None
        if last is None or last.options or last.answers or last.asks or self._at >= len(self._tokens):
            return
        if last.opening and last.opening.style == "#":
            self._notes.append(loose_text.passed_over([self._drafts.pop().stem[0]]))
            del self._waiting[-1:]
        elif len(self._drafts) < 20 and loose_text.are_instructions(self._drafts):
            self._notes.append(loose_text.passed_over([line for draft in self._drafts for line in draft.stem]))
            self._drafts, self._waiting = [], []
