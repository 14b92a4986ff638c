"""Whatever a guide says, reading it raises nothing and every condition quotes it."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ruleout.language.blocks import whole
from ruleout.language.grammar import as_hypothesis, as_question
from ruleout.language.quotes import quoted
from ruleout.language.sentences import one_line
from ruleout.language.situations import conditions_of
from ruleout.language.statements import requirements_from
from ruleout.retrieval.guides import subjects_in
from ruleout.retrieval.passages import cut_passages

WORDS = (
    "you your we the a no not it is are be have has must can may only if when unless provided that who whose and or "
    "but "
    "so with of to for under over either any following eligible qualify apply pay excluded required need look see "
    "suspect cause sign why tenants pump hums works broken aged holders 18 £5 years Grant Replace Symptoms If The You"
)
MARKS = [
    ".",
    ",",
    ":",
    ";",
    "?",
    " -",
    "\n- ",
    "\n  - ",
    "\n\n",
    "\n\n## ",
    "\n\n### ",
    "\n(a) ",
    " | ",
    "\n1. ",
    " ()",
]
TABLE = "\n\n| Scheme | Who can apply | Sound |\n|-|-|-|\n| "
guides = st.lists(st.sampled_from([f" {word}" for word in WORDS.split()] * 3 + [*MARKS, TABLE] * 3), max_size=60)


@settings(max_examples=150)
@given(guides.map("".join), st.booleans())
def test_conditions_quote_their_guide(text, diagnosis):
    passages = cut_passages(text, "guide.md", markdown=True)
    named = [requirements_from(subject.marks, diagnosis) for subject in subjects_in(passages, ["Grant"])]
    said = one_line(" ".join(f"{passage['heading']} {passage['text']}" for passage in passages))

    for requirements in [*named, conditions_of(list(map(whole, passages)), "Can I apply?")]:
        for alternatives in requirements:
            for condition in alternatives:
                assert one_line(quoted(condition.origin)) in said
                assert as_question(condition.text).endswith("?") and as_hypothesis(condition.text)
