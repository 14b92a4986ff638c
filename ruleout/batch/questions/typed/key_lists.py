"""Keys that are listed after their questions, as in "1. B  2. C"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

from ruleout.batch.questions.typed.drafts import Draft, asks
from ruleout.batch.questions.typed.lookahead import FARTHEST, Tokens
from ruleout.batch.questions.typed.tokens import Token
from ruleout.errors import InputError

_KEY = r"(?:true|false|[(\[]?[a-ht](?:(?: ?[,&/+] ?| and )[a-h]\b)*[)\]]?|(?-i:[A-H]{2,5}))(?!\w)"
_PAIR = re.compile(rf"(?:q(?:uestion)?\.? ?)?\(?(\d{{1,6}})[\s.:=)|>→–—-]{{0,12}}({_KEY})[\s.,;|/]*", re.I)
_TITLE = re.compile(r"(?i)\W*(?:(?:correct )?answers?(?: key)?|ans|keys?|solutions)\b\W*")
_ROW = re.compile(r"\s*\|?\s*(?:Q(?:uestion)? ?)?(\d{1,6})\.?\s*[|\t]\s*([^|\t]+)(.*)|\s*(\d{1,6}) +(\S.*)()")


@dataclass(slots=True)
class Item:
    number: str
    """Empty where the keys are only given in order."""
    key: str
    remarks: list[str] = field(default_factory=list)


def moved_to_the_end(tokens: list[Token]) -> list[Token]:
    """The tokens, with a list of keys that stands before the questions put after them."""
    for start, token in enumerate(tokens[:10]):
        if token.kind == "key heading":
            listed = takewhile(lambda token: token.kind == "blank" or pairs_in(token.line.text), tokens[start + 1 :])
            keys = [token, *listed]
            if sum(len(pairs_in(key.line.text)) for key in keys) > 1:
                return tokens[:start] + tokens[start + len(keys) :] + keys
        if token.kind in ("number", "option") or "?" in token.text:
            break
    return tokens


def begins_at(tokens: Tokens, at: int, waiting: Sequence[Draft], in_stem: bool) -> bool:
    """Whether keys for the `waiting` questions begin at this token. `in_stem`: the last has no options so far."""
    token = tokens[at]
    if token.line.code or token.kind in ("blank", "option"):
        return False
    keyless = len(waiting) > 1 and not any(waiting[place].answers for place in (0, -2, -1))
    if token.kind == "key heading":
        return _heads_keys(tokens, at, keyless, could_head_options=in_stem and not keyless)
    if token.kind == "answer" and token.label.endswith(("ers", "key")) and keyless:
        return len(letters_in(token.text)) == len(waiting) or bool(pairs_in(token.text))
    pairs = pairs_in(token.line.text)
    if len(pairs) > 1 and not in_stem:
        return True
    if not pairs or pairs[0].number != (waiting[0].number or "1") or not keyless:
        return False
    # Without a heading, only a key for each question tells the list from options such as "1) True".
    for place in range(at + 1, len(tokens)):
        if tokens[place].kind != "blank":
            if not (more := pairs_in(tokens[place].line.text)) or len(pairs) > len(waiting):
                break
            pairs += more
    return len(pairs) == len(waiting) and not (in_stem and waiting[-2].options)


def _heads_keys(tokens: Tokens, at: int, keyless: bool, could_head_options: bool) -> bool:
    """ "Answers:" may also stand above a question's options, and "Answer key" above a second copy of the quiz."""
    for place, token in islice(tokens.ahead(at + 1), 4):
        text = token.line.text
        if token.kind == "number" or pairs_in(text) or numbers_in(text):
            after = next((place for place, token in tokens.ahead(place) if token.kind != "number"), len(tokens))
            return not tokens.has_options(place + 1) and not (could_head_options and tokens.has_answer(after))
        if token.kind == "option":
            return keyless and _is_lettered(text) and not tokens.family_at(place)
        if row_in(text) or (keyless and letters_in(text)):
            return True
    return False


def read(tokens: Tokens, start: int, waiting: Sequence[Draft], notes: list[str]) -> int:
    """Gives the `waiting` questions the keys that begin at `start`. Returns where the list ends."""
    items: list[Item] = []
    columns: list[str] = []
    end = start + 1
    for place in range(start, len(tokens)):
        token = tokens[place]
        text = token.text if token.kind == "answer" else token.line.text
        if token.kind in ("blank", "rule", "key heading") or not re.search(r"\w", text):
            continue
        found = pairs_in(text)
        if not found and place > start and _begins_a_quiz(tokens, place, waiting):
            break
        if not found and (columns or not any(item.number for item in items[-1:])):
            letters = letters_in(text) or [text.strip()] * _is_lettered(text)
            found = [Item(*pair) for pair in zip(columns or [""] * len(letters), letters, strict=False)]
        above_letters = any(letters_in(below.line.text) for _, below in islice(tokens.ahead(place + 1), 2))
        columns = numbers_in(text) if above_letters and not found else []
        if found := found or ([] if columns else _items_in(token)):
            items += found
        elif items and token.kind != "heading" and (token.kind == "answer" or not items[-1].key):
            items[-1].key = text.strip() if not _is_lettered(items[-1].key) else items[-1].key
        elif items and place == end:
            items[-1].remarks.append(text.strip())
        else:
            continue
        end = place + 1
    else:
        end = len(tokens)
    assign(items, waiting, notes)
    return end


def _items_in(token: Token) -> list[Item]:
    numbered = token.kind == "number" and bool(token.label)
    row = row_in(token.line.text) if not numbered or re.search(r"[|\t]", token.text) else None
    return [row] if row else [Item(token.label, token.text)] if numbered else []


def _is_lettered(text: str) -> bool:
    return bool(re.match(r"\s*\(?[A-Ha-h](?:[).]|$| [-–])", text))


def _begins_a_quiz(tokens: Tokens, place: int, waiting: Sequence[Draft]) -> bool:
    """Whether, within a list of keys, the next set of questions begins here."""
    token = tokens[place]
    if _is_lettered(token.text) or not (token.kind == "number" or asks(token.text)):
        return False
    if token.kind == "number" and token.text.endswith("?"):
        return not any(line.text.strip() == token.text for draft in waiting[:FARTHEST] for line in draft.stem[:1])
    return tokens.has_options(place + 1) and bool(token.text)


def pairs_in(text: str) -> list[Item]:
    """The numbers and letters of a line that has nothing else."""
    text, items = text.strip(" \t|-*•"), []
    place = title.end() if (title := _TITLE.match(text)) else 0
    while pair := _PAIR.match(text, place):
        items.append(Item(pair[1], pair[2]))
        place = pair.end()
    return items if place == len(text) else []


def letters_in(text: str) -> list[str]:
    """The keys of a line such as "B, C, A", perhaps after a title."""
    words = _words(text)
    return words if all(re.fullmatch("(?i)[a-ht]|true|false", word) for word in words) else []


def numbers_in(text: str) -> list[str]:
    """The upper row of a table that runs sideways."""
    words = [word.lstrip("Qq") for word in _words(text)]
    return words if len(words) > 1 and all(map(str.isdecimal, words)) else []


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\s|,;.:]+", text)
    return words[bool(words) and words[0].lower().rstrip("s") in ("question", "q", "no", "answer", "an", "key") :]


def row_in(text: str) -> Item | None:
    """A table's row: a number, a key in any form, and perhaps an explanation."""
    if not (row := _ROW.fullmatch(text)):
        return None
    number, key, rest = (part for part in row.groups() if part is not None)
    cells = [cell.strip() for cell in re.split(r"[|\t]", rest) if cell.strip()]
    if cells and (key.strip().endswith("?") or letters_in(cells[0])):  # The question is repeated.
        key = cells.pop(0)
    return Item(number, key.strip(), cells)


def assign(items: Sequence[Item], drafts: Sequence[Draft], notes: list[str]) -> None:
    """Gives each of the `drafts` that came before the list its key. Sections may each count from 1."""
    numbers = [draft.number for draft in drafts]
    in_order = [item.number for item in items] == [str(place + 1) for place in range(len(items))]
    repeats = len(set(numbers)) < len(numbers)
    if (
        not any(item.number for item in items)
        or not any(numbers)
        or (repeats and in_order and len(items) == len(drafts))
    ):
        if len(items) == len(drafts):
            for item, draft in zip(items, drafts, strict=True):
                _give(item, draft)
        else:
            notes.append(f"The list of keys is not used: it has {len(items)} for {len(drafts)} questions.")
        return
    asked: dict[str, list[Draft]] = defaultdict(list)
    listed: dict[str, list[Item]] = defaultdict(list)
    for draft in drafts:
        asked[draft.number.lstrip("0")].append(draft)
    for item in items:
        listed[item.number.lstrip("0")].append(item)
    for number, keys in listed.items():
        fitting = asked[number]
        if len(fitting) > len(keys):
            fitting = [draft for draft in fitting if not draft.answers] or fitting
        if not fitting:
            notes.append(f"The list of keys has a number {number}, which no question has.")
        elif len(fitting) in (1, len(keys)):
            for place, item in enumerate(keys):
                _give(item, fitting[place % len(fitting)])
        else:
            for draft in fitting:
                draft.fault = InputError(
                    f"{len(fitting)} questions have the number {number}, and the list of keys has it {len(keys)} "
                    "time(s); number the questions apart."
                )


def _give(item: Item, draft: Draft) -> None:
    asked = draft.stem[0].text.strip() if draft.stem else ""
    draft.answers.append(item.key.removeprefix(asked).lstrip(" :–—→") if len(asked) > 9 else item.key)
    draft.remarks["explanation"] += item.remarks
