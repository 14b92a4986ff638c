"""Candidates and their premises while a run weighs them."""

from typing import TypedDict

from ruleout.language.quotes import Quote


class Judgement(TypedDict):
    """Two probabilities; what they leave is that of `unknown`."""

    entailed: float
    contradicted: float
    quotes: list[Quote]
