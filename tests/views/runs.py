"""Results of real graph runs on the scripted model, one for each shape that a view has to draw."""

from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted, Shelf

from ruleout import create_eliminator, solve
from ruleout.errors import CallError

QUESTION, CITIES = "Where is the depot?", ["Oslo", "Lima", "Pune"]
SENTENCES = ["She woke up.", "She made tea.", "She left for work."]

AWKWARD = """<script>document.title="ran"</script><img src=x onerror=alert(1)> "' [b]{{7*7}}[/b] --> &amp; שלום عالم"""


def plain(answer="A", **keywords):
    model = Scripted({"Oslo": 20}, {"Oslo": ENTAILED, "Lima": CONTRADICTED})
    return solve(QUESTION, CITIES, model=model, retriever=Shelf(), answer=answer, **keywords)


def revived():
    """Oslo leads and is contradicted; Lima falls narrowly, comes back, and wins."""
    looks = []

    def verdict(premise, passages):
        looks.append(premise)
        if premise == "Lima":
            return ENTAILED if looks.count("Lima") > 1 else UNKNOWN
        return CONTRADICTED

    model = Scripted({"Oslo": 2000, "Lima": 1, "Pune": 0.2}, verdict)
    return solve(QUESTION, CITIES, model=model, retriever=Shelf(texts=["The depot moved to Lima."]))


def reviewed():
    """A person vetoes the winner and adds a candidate."""
    model = Scripted({"Oslo": 20, "Riga": 9}, {"Oslo": ENTAILED, "Riga": ENTAILED})
    graph = create_eliminator(model, Shelf(), review=True, checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    graph.invoke({"question": QUESTION, "options": CITIES}, thread)
    return graph.invoke(Command(resume={"veto": ["A"], "add": ["Riga"]}), thread)["result"]


def several_hold(**keywords):
    model = Scripted(verdicts={"Oslo": ENTAILED, "Lima": ENTAILED})
    return solve(QUESTION, CITIES, model=model, retriever=Shelf(), **keywords)


def none_holds(**keywords):
    return solve(QUESTION, CITIES, model=Scripted(verdicts=lambda *_: CONTRADICTED), retriever=Shelf(), **keywords)


def close_call(**keywords):
    return solve(QUESTION, CITIES, model=Scripted({"Oslo": 1.2}), **keywords)


def not_covered(**keywords):
    return solve(QUESTION, CITIES, model=Scripted({"Oslo": 20}), retriever=Shelf(), **keywords)


def failed(**keywords):
    return solve(QUESTION, CITIES, model=Scripted(lambda *_: CallError("it is down")), strategy="direct", **keywords)


def baseline():
    return solve(
        QUESTION, CITIES, model=Scripted(replies=lambda _: "Ships dock there. The answer is A."), strategy="cot"
    )


def order(sentences=SENTENCES, **keywords):
    shuffled = [sentences[1], sentences[0], sentences[2]]
    return solve("Put the morning in order.", shuffled, kind="order", model=Scripted(order=sentences), **keywords)


def many_options():
    options = [f"Depot {number}" for number in range(200)]
    return solve(QUESTION, options, model=Scripted({"Depot 150": 500}, {"Depot 150": ENTAILED}), retriever=Shelf())


def from_source(source, **metadata):
    found = [Document("The depot is in Oslo.", metadata={"source": source, **metadata})]
    model = Scripted({"Oslo": 20}, {"Oslo": ENTAILED})
    return solve(QUESTION, CITIES[:2], model=model, retriever=RunnableLambda(lambda _: found))


def awkward_everywhere(result):
    """The same result with markup, quotes and right-to-left text in every field that takes free text."""
    fixed = {"kind", "status", "unsure_reason", "audit", "outcome", "reason", "verdict", "answered_by", "form"}

    def spoilt(value):
        if isinstance(value, dict):
            return {name: part if name in fixed else spoilt(part) for name, part in value.items()}
        if isinstance(value, list):
            return [spoilt(part) for part in value]
        return f"{value} {AWKWARD}" if isinstance(value, str) else value

    fields = spoilt(result.model_dump())
    for step in fields["steps"]:
        step["probabilities"] = step["probabilities"] and {spoilt(k): p for k, p in step["probabilities"].items()}
    return result.model_validate({**fields, "id": AWKWARD, "warnings": [AWKWARD], "extra": {AWKWARD: [AWKWARD]}})
