"""Run by test_forking.py: answers a question, forks, and answers again in the child and then in the parent."""

# ruff: noqa: T201
import os
import signal
import sys

from scripted import Shelf

from ruleout import DocumentRetriever, create_eliminator, solve
from ruleout.retrieval.reranking import relevance

model, docs = sys.argv[1:]
asked = {"question": "Where is the depot?", "options": ["Lima", "Oslo"]}
graph = create_eliminator(model, Shelf(), docs=docs, strategy="rag")


def report(who):
    solved = solve(**asked, model=model, retriever=Shelf(), docs=docs, strategy="rag")
    answers = solved, graph.invoke(asked)["result"]
    is_relevant = relevance("Where is the depot?", [f"The depot is in Oslo, says the {who}."])[0] > 0
    print(who, *(result.answer_text for result in answers), is_relevant, flush=True)


report("parent")
lock = DocumentRetriever.from_paths([docs]).collection._lock
lock.__enter__()  # As if another thread were in the middle of a search.
if child := os.fork():
    lock.__exit__()
    print("status", os.waitpid(child, 0)[1], flush=True)
    report("parent")
else:
    signal.alarm(100)  # A child that hangs must not outlive the test.
    report("child")
