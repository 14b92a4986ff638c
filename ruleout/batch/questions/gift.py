"""Reads Moodle's GIFT format."""

import re
from collections.abc import Iterator, Sequence

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.markup import html_text
from ruleout.batch.questions.unjudgeable import needs_picture, of_type
from ruleout.errors import InputError
from ruleout.language.labels import label_of
from ruleout.language.sentences import one_line

ANSWERS = re.compile(r"\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])", re.I)
# While a question is taken apart, its escaped marks stand as characters that Unicode keeps out of text.
_HIDDEN = {mark: chr(0xFDD0 + place) for place, mark in enumerate("\\~=#{}:n")}
_SHOWN = str.maketrans({hidden: "\n" if mark == "n" else mark for mark, hidden in _HIDDEN.items()})
_PARTS = re.compile(r"(?:::(?P<title>.*?)::)?+\s*+(?P<before>[^{}]*+)(?:\{(?P<answers>[^{}]*)\}(?P<after>.*))?", re.S)
_MARKUP = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_ANSWER = re.compile(r"([=~])\s*(?:%(-?\d+(?:[.,]\d+)?)%)?([^=~#]*)[^=~]*")
_TRUTH = {"T": "A", "TRUE": "A", "F": "B", "FALSE": "B"}


def read_gift(text: str) -> list[Entry]:
    entries, category = [], ""
    for line, block in _blocks(re.sub(r"\\([\\~=#{}:n])", lambda match: _HIDDEN[match[1]], text)):
        if block.startswith("$CATEGORY:"):
            heading, _, block = map(str.strip, block.partition("\n"))
            category = heading.removeprefix("$CATEGORY:").strip().translate(_SHOWN)
        if block:
            entries.append(_entry(line, block))
            entries[-1].fields |= {"category": category} if category else {}
    return entries


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Empty lines divide questions, unless the braces that they stand in are closed further on."""
    blocks: list[tuple[int, list[str]]] = []
    ended = True
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if not line:
            ended = True
        elif not line.lstrip().startswith("//"):
            if ended:
                blocks.append((number, []))
            blocks[-1][1].append(line)
            ended = False
    held: list[tuple[int, str]] = []
    for number, lines in blocks:
        block = "\n".join(lines).strip()
        if held and "{" not in block:
            held.append((number, block))
            if "}" in block:
                yield held[0][0], "\n".join(part for _, part in held)
                held = []
            continue
        yield from held
        held = [(number, block)] if block.rfind("{") > block.rfind("}") else []
        if not held:
            yield number, block
    yield from held


def _entry(line: int, block: str) -> Entry:
    entry = Entry(line, {"question": block.translate(_SHOWN)}, keys_are="letter")
    if not (parts := _PARTS.fullmatch(block)) or re.search("[{}]", parts["after"] or ""):
        entry.fault = InputError(
            "It needs one pair of braces; write other braces as \\{ and \\}, and leave an empty line between questions."
        )
        return entry
    markup = match[1] if (match := _MARKUP.match(parts["before"])) else "moodle"
    after = parts["after"] or ""
    entry.fields = {"id": one_line(parts["title"]).translate(_SHOWN)} if parts["title"] else {}
    entry.fields["question"] = _text(parts["before"] + (f"_____{after}" if after.strip() else ""), markup)
    entry.fields["question"] = entry.fields["question"] or entry.fields.get("id", "")
    answers = (parts["answers"] or "").partition("####")[0].strip()
    if unjudged := _unjudged_type(parts["answers"] is not None, answers):
        entry.fault, entry.key = of_type(unjudged), [one_line(answers).translate(_SHOWN)] if answers else None
    elif truth := _TRUTH.get(answers.partition("#")[0].strip().upper()):
        entry.options, entry.key = ["True", "False"], [truth]
    else:
        _read_answers(entry, answers, markup)
    if markup in ("html", "moodle") and re.search(r"<(?:img|audio|video)\b[^<>]{0,500}\bsrc", block, re.I):
        entry.fault = needs_picture()
    return entry


def _unjudged_type(has_braces: bool, answers: str) -> str | None:
    if not answers:
        return "essay" if has_braces else "description"
    if answers.startswith("#"):
        return "numerical"
    return "matching" if "~" not in answers and "->" in answers else None


def _read_answers(entry: Entry, answers: str, markup: str) -> None:
    if answers[0] not in "=~" and re.search("[=~]", answers):
        entry.fault = InputError("Each answer in the braces must begin with = or ~.")
        return
    found = _ANSWER.findall(answers if answers[0] in "=~" else f"={answers}")
    texts = [_text(text, markup) for _, _, text in found]
    weights = [float(weight.replace(",", ".")) if weight else 100.0 * (mark == "=") for mark, weight, _ in found]
    right = credited(weights)
    if "~" not in answers:
        entry.key = [texts[place] for place in right] or None
    else:
        entry.options, entry.key = texts, [label_of(place) for place in right] or None
        if len(right) > 1 and max(weights) >= 100 and "=" in (mark for mark, _, _ in found):
            entry.fields["kind"] = "one"  # Moodle lets the student pick one, and any of them earns full credit.
    if not all(texts):
        entry.fault = InputError("An answer is empty; write = and ~ inside an answer as \\= and \\~.")


def credited(weights: Sequence[float]) -> list[int]:
    """The places of the right answers. Partial credit is for a near miss, unless several options share the credit."""
    least = 100 if any(weight >= 100 for weight in weights) else 0
    return [place for place, weight in enumerate(weights) if weight > 0 and weight >= least]


def _text(source: str, markup: str) -> str:
    if own := _MARKUP.match(source):
        source, markup = source[own.end() :], own[1]
    text = (source if "<pre" in source or "```" in source else one_line(source)).translate(_SHOWN)
    if markup == "html" or (markup == "moodle" and re.search(r"</(?:p|b|i|em|strong|span|su[bp])>|<br\b", text)):
        return html_text(text)
    return text.strip()
