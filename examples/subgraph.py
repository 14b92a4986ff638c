"""A help desk that answers from the staff handbook, and hands over to a person when it cannot.

RULEOUT_MODEL names the model; the default is the embedded one, which needs no key.
"""

import os
from pathlib import Path

from langgraph.graph import END, START, MessagesState, StateGraph

from ruleout import Result, create_eliminator


class Desk(MessagesState):
    result: Result


def hand_over(state: Desk):
    return {"messages": [("assistant", "I have passed your question to the office team.")]}


def settled_or_not(state: Desk):
    return END if state["result"].status == "answered" else "hand_over"


desk = StateGraph(Desk)
desk.add_node("ruleout", create_eliminator(model=os.getenv("RULEOUT_MODEL"), docs=Path(__file__).parent / "handbook"))
desk.add_node(hand_over)
desk.add_edge(START, "ruleout")
desk.add_conditional_edges("ruleout", settled_or_not, [END, "hand_over"])
app = desk.compile()

for question in [
    "What colour is a visitor's badge? A) Blue B) Yellow C) Green",
    "What does the canteen serve on Fridays? A) Fish B) Curry",
]:
    for message in app.invoke({"messages": [("user", question)]})["messages"]:
        message.pretty_print()
