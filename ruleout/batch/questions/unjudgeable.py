"""Recognises questions that elimination over text cannot check."""

import re

from ruleout.batch.questions.bank import UnjudgeableError

_MEDIA = (
    r"(?:image|picture|photo|photograph|diagram|drawing|illustration|screenshot|graph|chart|map|figure|"
    r"video|clip|recording|score)"
)
# Narrow on purpose: "this image format" and "the following figures" point at nothing.
_POINTS_AT_MEDIA = re.compile(
    rf"\b(?:this|the (?:following|above|attached|accompanying)) (?!figure|score){_MEDIA}"
    r"(?=[,.:?]|$| (?:represents?|shows?|depicts?|illustrates?|of|to|and)\b)"
    rf"|\b{_MEDIA} (?:shown )?(?:above|below)\b(?! (?:\d|the\b|an?\b|average|zero))"
    r"|\b(?:shown|pictured|marked|labell?ed) (?:in|on) the (?:image|picture|photo|diagram|figure|graph|map)\b"
    r"|\b(?:in|at) the (?:image|picture|photo|diagram)(?=[,.:?]|$)"
    r"|<(?:img|audio|video)\b[^<>]{0,500}\bsrc=|!\[[^\]]{0,200}\]\(|@@PLUGINFILE@@|\[(?:image|picture|audio|video)\]",
    re.I,
)
_TYPES = {
    "It is a matching question.": "matching match randomsamatch",
    "It asks for a number, within a tolerance.": "numerical numeric calculated calculatedsimple calculatedmulti",
    "It is an essay question, which has no key.": "essay longanswer",
    "It is a description, not a question.": "description",
    "It has several gaps to fill.": "cloze multianswer gapselect ddwtos",
    "It is a poll, which has no key.": "poll survey likert opinion opinionscale wordcloud",
}


def needs_picture() -> UnjudgeableError:
    return UnjudgeableError("It needs a picture or a recording.")


def points_at_media(text: str) -> bool:
    return bool(_POINTS_AT_MEDIA.search(text))


def of_type(name: str, has_options: bool = False) -> UnjudgeableError | None:
    if has_options and name.startswith("numeric"):
        return None
    return next((UnjudgeableError(reason) for reason, names in _TYPES.items() if name in names.split()), None)
