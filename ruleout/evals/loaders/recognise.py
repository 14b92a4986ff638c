"""Tells a data set's format from how its file begins."""

import json
import re
from typing import Any

from ruleout.evals.loaders.parajumbles import STORY_SENTENCES

_LOGIQA = re.compile(r"[a-d] *\n(?:\s*\S.*\n){2}\s*.*A[. ?]")
_SENTENCE_END = re.compile(r"""[.!?]["'”’ ]*$""")


def recognise(text: str) -> str | None:
    """None where nothing fits. Any text could be shuffled, so `paragraphs` is never assumed."""
    text = text.lstrip()
    opening = text.split("\n", 20)[:20]
    if text.startswith(("{", "[")):
        # In JSON Lines, a damaged first line should not hide the format.
        later = [line for line in opening[1:] if line.startswith("{")]
        return next(filter(None, map(_of_json, [text, *later])), None)
    if "q_text" in opening[0] and "q_op1" in opening[0]:
        return "ecqa"
    if text.startswith("#Q "):
        return "opentriviaqa"
    if _LOGIQA.match(text):
        return "logiqa"
    return "rocstories" if _are_stories([line.split("\t") for line in opening if line.strip()]) else None


def _of_json(text: str) -> str | None:
    try:
        first: Any = json.JSONDecoder().raw_decode(text)[0]
    except (ValueError, RecursionError):
        return None
    match first:
        case [{"qid": _, "question": _}, *_]:
            return "strategyqa"
        case {"question": {"stem": _, "question_concept": _}}:
            return "commonsenseqa"
        case {"question": {"stem": _}}:
            return "openbookqa"
        case {"passage": {"questions": _}}:
            return "multirc"
        case {"passage": _, "options": _, "label": _} if first.get("answer") is None:
            return "agieval"
        case dict() if "question" in (name.strip().lower() for name in first):
            return "questions"
        case {"examples": [{"input": _, "target": _}, *_]}:
            return "bbh"
        case {"data": [{"paragraphs": _}, *_]}:
            return "xquad"
    return None


def _are_stories(rows: list[list[str]]) -> bool:
    """A quiz may have five columns too, but not all of them sentences."""
    cells = [cell for row in rows for cell in row]
    sentences = sum(bool(_SENTENCE_END.search(cell)) for cell in cells)
    asks = all(row[0].rstrip('" ').endswith("?") for row in rows)
    return all(len(row) == STORY_SENTENCES for row in rows) and sentences > 0.8 * len(cells) and not asks
