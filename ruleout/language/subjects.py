"""Finds what a guide or a rule book is about, one by one: its faults or schemes, and the text that describes each.

A subject may be a section under its name, a table's row, a paragraph that opens with its name, or one that names it
on the way.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleout.language.blocks import blocks_in, blocks_of, last_heading, whole
from ruleout.language.diagnoses import diagnosis_in
from ruleout.language.grammar import content_words, coverage, is_command, subject_in_brief
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.schemes import applies_to_all, is_a_scheme, sets_conditions
from ruleout.language.sentences import ITEM, count_words, lines, one_line, sentence_spans
from ruleout.language.symptoms import REMEDY, symptoms_in

_NUMBERING = re.compile(
    r"(?:(?:rule|section|part|clause|fault|scheme|problem|issue) (?:[\d.]+|[A-Z]\b)[.):]?|[A-Z]?\d+(?:\.\d+)*[.):]?"
    r"|[A-Z][.):])(?: +(?:[-–—] )?|$)",
    re.I,
)
_PART_OF_A_SUBJECT = re.compile(
    r"(?:symptoms?|signs?|eligibility|who\b.*|conditions|criteria|exclusions?|exceptions?|restrictions|requirements"
    r"|what (?:you|we|it|is|to look)\b.*|amount|value|benefits?|overview|description|when you .*)\W*",
    re.I,
)
_NO_SUBJECT = re.compile(
    r"(?:how|what|when|who|why|where|if|before|after|about|still|contact|general|introduction|overview|safety|notes?"
    r"|other|further|more|definitions?|appeals?|applying|scope|getting|warning|important|tips?|examples?|step|remember"
    r"|making|requesting|procedure|get in touch|talk to|reviews?$|next steps|sending|practical|for (?:all|every)|fees"
    r"|payment$|trouble (?:in|with|at)|don.t worry|(?:everyday|normal) (?:behaviou?r|operation|noises|sounds)"
    r"|deadlines?|shipping|questions|welcome aboard|(?:conditions|rules|exclusions) (?:that|for|applying))\b",
    re.I,
)
_NAMES_THE_SUBJECT = re.compile(r"\b(?:causes?|faults?|diagnosis|meaning|diseases?|pests?|schemes?|reason)\b", re.I)
_RUN_IN = re.compile(
    r"(?:[-*+•] |\d{1,3}[.)] |(?:Section |Rule )?\d+\.\d* )?((?:\d+-)?[A-Z][\w'’/() -]{2,50}?)(?:[:.]| [-–—]"
    r"| \([^()]*\)(?=\n)|(?<=[A-Z]{3})(?=\n)|\n[-=]{3,})(?:\s+|$)"
)
_ASKED_FOR = re.compile(
    r"\b(?:get|claim|have|receive|use|join|(?:qualify|qualifies|eligible|apply) for|entitled to|exceptions to"
    r"|(?:what is|what's)(?= the [A-Z])) (?:an? |the |my |your )?([\w'’ -]+?)(?: (?:if|when|for|on)\b.*)?\?$"
)
_BRINGS_IN = re.compile(
    r"^(?!(?:The|An?|Our|Your|If|In|On|At) )((?:[A-Z][\w'’-]+ ){1,4}[A-Z][\w-]+) [a-z]+s\b"
    r"|\b(?:take|have|get|claim) an? ([A-Z][a-z]+)\b(?! [A-Z])"
)
_TITLED = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Oo]ur|for|from) ((?:[A-Z][\w'’-]+ ){1,4}[A-Z][\w-]+)")
_VALUE = re.compile(r" \([^()]*\d[^()]*\)$|: .*\d.*")
_LONGEST_NAME = 6

Family = tuple[str, ...]


class Subject(NamedTuple):
    name: str
    quotes: list[Quote]
    family: Family
    """The same for subjects that stand side by side."""
    shared: Sequence[Quote] = ()
    """The rules that its document sets for the whole family."""


class _Section(NamedTuple):
    name: str
    """Its heading, without a number."""
    passages: list[Passage]


def subjects_in(passages: Sequence[Passage]) -> list[Subject]:
    """The passages are those of whole documents, in reading order."""
    sections: dict[tuple[str, str], list[Passage]] = {}
    for passage in passages:
        if heading := section_of(passage):
            sections.setdefault((passage["source"], heading), []).append(passage)
    siblings: dict[tuple[str, str], list[_Section]] = {}
    for (source, heading), own in sections.items():
        parent, _, last = heading.strip().rpartition(" > ")
        name = last[numbering.end() :] if (numbering := _NUMBERING.match(last)) else last
        siblings.setdefault((source, parent), []).append(_Section(name, own))
    found = [subject for (_, parent), group in siblings.items() for subject in _in_sections(parent, group)]
    found += [subject for passage in passages for subject in (*_rows(passage), *_run_in(passage))]
    families: dict[Family, dict[str, Subject]] = {}
    for subject in found:
        family = families.setdefault(subject.family, {})
        earlier = family.get(subject.name.lower(), subject._replace(quotes=[]))
        family[subject.name.lower()] = earlier._replace(quotes=[*earlier.quotes, *subject.quotes])
    return [subject for family in families.values() for subject in _completed(list(family.values()), passages)]


def section_of(passage: Passage) -> str | None:
    """The heading of the subject that it describes: that of its parent, under "Symptoms". None under "What to do"."""
    parent, last = passage["heading"].rpartition(" > ")[0], last_heading(passage)
    if " > " in parent and last.endswith((" if", " when")):
        return parent
    if parent and _PART_OF_A_SUBJECT.fullmatch(last) and not (_ASKED_FOR.search(last) or _TITLED.search(last)):
        return parent
    return None if parent and REMEDY.match(last) and count_words(last) <= 3 else passage["heading"] or " "


def named_by(text: str, subjects: Sequence[Subject], least: float) -> Subject | None:
    """The one subject that has at least this share of its name in the text, counting words that only it has."""
    words = content_words(text)
    names = [content_words(subject.name) for subject in subjects]
    own = [name.difference(*(other for other in names if other != name and not other >= name)) for name in names]
    scores = [
        (max(coverage(name, words), 0.99 * coverage(alone, words)), len(name & words))
        if (alone or name) & words
        else (0, 0)
        for name, alone in zip(names, own, strict=True)
    ]
    best = max(scores, default=(0, 0))
    return subjects[scores.index(best)] if best[0] >= least and scores.count(best) == 1 else None


def _in_sections(parent: str, sections: list[_Section]) -> Iterator[Subject]:
    """Sections that stand side by side. Their headings name the subjects, unless they give symptoms or ask."""
    diagnosed = [[] if sets_conditions(list(map(whole, s.passages))) else list(_diagnosed(*s)) for s in sections]
    by_symptom = sum(
        len(faults) > 1 or (bool(faults) and _gives_a_symptom(s)) for s, faults in zip(sections, diagnosed, strict=True)
    )
    are_symptoms = 3 * by_symptom >= len(sections) and by_symptom > 1
    titled = [_titled(section.passages) for section in sections]
    are_groups = any(len(own) > 1 for own in titled) and not any(is_a_scheme(section.name) for section in sections)
    for (name, passages), faults, schemes in zip(sections, diagnosed, titled, strict=True):
        if faults and (are_symptoms or len(faults) > 1):
            yield from faults
        elif are_groups and schemes:
            yield from schemes
            continue
        if name.endswith("?"):
            title = _TITLED.search(f"{name} {passages[0]['text'].partition('. ')[0]}")
            name = named[1] if (named := title or _ASKED_FOR.search(name)) else ""
        if name and not _NO_SUBJECT.match(name) and not (faults and are_symptoms):
            family = ("section", passages[0]["source"], parent) if parent else ("document",)
            yield Subject(_VALUE.sub("", name), list(map(whole, passages)), family)


def _gives_a_symptom(section: _Section) -> bool:
    """Of a heading: it is a sentence, or names nothing, or the text under it gives no symptom."""
    name = section.name
    if not name or name.endswith(("?", ".")) or re.match(r"(?:The|My|Your|It|I|If|There|Nothing) ", name):
        return True
    return bool(subject_in_brief(name)) or not symptoms_in(name, blocks_in(list(map(whole, section.passages))))


def _diagnosed(heading: str, passages: list[Passage]) -> Iterator[Subject]:
    """Faults that are named in the text. Each has its paragraph, up to the next one's sentence."""
    is_a_section = " > " in passages[0]["heading"]
    heading = heading if is_a_section and not (_NO_SUBJECT.fullmatch(heading) or heading.startswith("If ")) else ""
    paragraphs = [paragraph for passage in passages for paragraph in _paragraphs(passage, heading)]
    named = [
        {
            place: found.name
            for place, sentence in enumerate(paragraph)
            if (found := diagnosis_in(one_line(quoted(sentence))))
            and (found.is_explicit or found.signs or (heading and place <= 1 and paragraph is paragraphs[0]))
        }
        for paragraph in paragraphs
    ]
    names = [name for own in named for name in own.values()]
    if not names and paragraphs and re.match(r"(?:Q: )?(?:Why|The|My|Your|What are) ", heading):
        reply = quoted(paragraphs[0][0]).removeprefix("A: ").rstrip(".")
        is_a_name = count_words(reply) <= _LONGEST_NAME and not re.match(
            r"(?:Yes|No|It|This|Probably|Of course|Absolutely)\b", reply
        )
        names = [reply] if is_a_name and not is_command(reply) else []
    title = [whole({**passages[0], "text": heading.removeprefix("Q: ")})] if heading else []
    family = ("cause", passages[0]["source"])
    if len(names) == 1 and is_a_section:
        yield Subject(names[0], [*title, *map(whole, passages)], family)
        return
    for paragraph, own in zip(paragraphs, named, strict=True):
        # What comes before the first is said of them all.
        opening = paragraph[: min(own, default=0)]
        for (start, name), end in zip(own.items(), [*list(own)[1:], len(paragraph)], strict=False):
            yield Subject(name, [*title, *opening, {**paragraph[start], "end": paragraph[end - 1]["end"]}], family)


def _paragraphs(passage: Passage, heading: str) -> Iterator[list[Quote]]:
    """The sentences of each paragraph or item. A heading in bold is in the text too, and is left out."""
    text = passage["text"]
    for start, end in lines(text):
        start = marker.end() if (marker := ITEM.match(text, start)) else start
        if text[end - 1] != "|" and text[start:end] != heading and start < end:
            spans = sentence_spans(text[start:end])
            yield [Quote(passage=passage, start=start + first, end=start + last) for first, last in spans]


def _titled(passages: list[Passage]) -> list[Subject]:
    """Schemes in running text. Each has the paragraph that brings in its name in capitals, and those up to the next."""
    found: list[Subject] = []
    for passage in (passage for passage in passages if "|" not in passage["text"]):
        opening = re.sub(r"^[^.?]*\? ", "", passage["text"]).partition(". ")[0]
        named = _TITLED.search(opening) or _BRINGS_IN.search(opening)
        if named and (is_a_scheme(named[1] or "") or sets_conditions([whole(passage)])):
            found.append(Subject(named[1] or named[2], [whole(passage)], ("title", passage["source"])))
        elif found and not applies_to_all(blocks_of(passage)[0], introduces=False):
            found[-1].quotes.append(whole(passage))
    return found


def _completed(family: list[Subject], passages: Sequence[Passage]) -> list[Subject]:
    """With the paragraphs around a table that speak of one row, and the rules that hold for all."""
    if len(sources := {subject.quotes[0]["passage"]["source"] for subject in family}) > 1 or len(family) < 2:
        return family
    beside = [passage for passage in passages if passage["source"] in sources]
    for passage in (passage for passage in beside if family[0].family[0] == "table" and "|" not in passage["text"]):
        opening = passage["text"].partition(". ")[0].lower()
        meant = [subject for subject in family if len(subject.name) > 4 and subject.name.lower() in opening]
        if len(meant) == 1 and not any(applies_to_all(block, introduces=False) for block in blocks_of(passage)[:1]):
            meant[0].quotes.append(whole(passage))
    taken: dict[int, list[range]] = {}
    for quote in (quote for subject in family for quote in subject.quotes):
        taken.setdefault(id(quote["passage"]), []).append(range(quote["start"], quote["end"] + 1))
    first = next((place for place, passage in enumerate(beside) if id(passage) in taken), 0)
    heading = beside[first]["heading"]
    shared = [
        block.quote
        for place, passage in enumerate(beside)
        for block in blocks_of(passage)
        if not any(block.quote["end"] in span for span in taken.get(id(passage), []))
        and applies_to_all(block, introduces=place < first and heading.startswith(passage["heading"]))
    ]
    return [subject._replace(shared=shared) for subject in family]


def _rows(passage: Passage) -> Iterator[Subject]:
    for block in blocks_of(passage):
        if len(block.cells) > 1 and block.cells[0][0]:
            headers = tuple(header for header, _ in block.cells)
            naming = [cell for header, cell in block.cells if _NAMES_THE_SUBJECT.search(header)]
            naming = naming or [cell for header, cell in block.cells[1:] if re.fullmatch(r"Problem|Issue", header)]
            if (name := (naming or [block.cells[0][1]])[0]) and count_words(name) <= 2 * _LONGEST_NAME:
                yield Subject(name, [block.quote], ("table", passage["source"], *headers))


def _run_in(passage: Passage) -> Iterator[Subject]:
    text = passage["text"]
    starts = [start for start, _ in lines(text) if start == 0 or text[start - 1] == "\n"]
    labels = [match for start in starts if (match := _RUN_IN.match(text, start))]
    # In a numbered list, "Appeals." ends the item before it too.
    named = [
        match for match in labels if _is_a_name(match[1]) or (_NO_SUBJECT.match(match[1]) and match[0][0].isdigit())
    ]
    family = ("paragraph", passage["source"], passage["heading"])
    for match, end in zip(named, [*(match.start() for match in named[1:]), len(text)], strict=False):
        quote = Quote(passage=passage, start=match.end(), end=len(text[:end].rstrip()))
        if quoted(quote) and _is_a_name(match[1]):
            yield Subject(match[1], [quote], family)


def _is_a_name(text: str) -> bool:
    labels_a_part = _PART_OF_A_SUBJECT.fullmatch(text) or REMEDY.match(text) or _NO_SUBJECT.match(text)
    is_a_sentence = re.search(r"\b(?:you|your|we|is|are|was|must|if)\b", text, re.I) or (
        re.match(r"\w+ (?:the|your|it)\b", text) and is_command(text)
    )
    gives_an_amount = re.search(r"\b(?:\d+|ten|[Ff]ree) (?:of|[a-z]+s\b|working)", text)
    return count_words(text) <= _LONGEST_NAME and not (labels_a_part or is_a_sentence or gives_an_amount)
