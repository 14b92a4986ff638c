"""A person's facts against rules or symptoms: OR-ShARC, and the guides and rule books in benchmarks/guides.

An item's gold `outcome` is "answer" (which `answer` then gives), "ask" or "none".
"""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scoreboard.items import Item, Marks, Set, alternate, as_folder, digest, pick, read_lines
from benchmarks.scoreboard.marks import among, basic, holds_any, words
from ruleout import Result

GUIDES = Path(__file__).parents[2] / "guides"
ASK, NONE = "More information is needed", "None of these"
YES_NO = ["Yes", "No"]


def or_sharc(data: Path) -> Iterator[Item]:
    rules = json.loads((data / "or-sharc/id2snippet.json").read_text(encoding="utf-8"))
    docs = as_folder({f"{digest(number)}.md": f"{rule}\n" for number, rule in rules.items()})
    rows = read_lines(data / "or-sharc/open_retrieval_sharc_dev.json")
    # Three rules in four are for tuning, since the wording of rules varies far more than that of the facts.
    parts = alternate(row["tree_id"] for row in rows)
    parts |= alternate(tree for tree, part in parts.items() if part == "report")
    for row in rows:
        turns = [f"{turn['follow_up_question']} {turn['follow_up_answer']}." for turn in row["history"]]
        question = {"question": row["question"], "context": "\n".join([row["scenario"], *turns]).strip()}
        if row["answer"] in YES_NO:
            gold = {"outcome": "answer", "answer": row["answer"]}
        else:
            gold = {"outcome": "ask", "follow_up": row["answer"]}
        gold |= {"source": f"{digest(row['gold_snippet_id'])}.md", "rule": rules[row["gold_snippet_id"]]}
        yield Item(row["utterance_id"], parts[row["tree_id"]], question, gold, {"docs": docs}, [*YES_NO, ASK])


def guides(data: Path) -> Iterator[Item]:
    """These ship with the scoreboard. Each case is asked of its own guide, which is named without its cases."""
    for file in sorted(GUIDES.glob("*/*/cases.jsonl")):
        folder = file.parent
        names = json.loads((folder / "names.json").read_text(encoding="utf-8"))
        for row in read_lines(file):
            gold = pick(row, "outcome", "answer", "missing")
            if row.get("answer") in names:
                gold["names"] = names
            # A baseline chooses among every fault or scheme, which a case without options does not list.
            choices = [*YES_NO, ASK] if row["type"] == "yes_no" else [*row.get("options", names), ASK, NONE]
            question = pick(row, "question", "context", "options")
            yield Item(row["id"], folder.parent.name, question, gold, {"docs": folder / "guide.md"}, choices)


def outcome(result: Result) -> str | None:
    """What the result commits to. A baseline commits to whichever option it chose; a guess of ruleout's is nothing."""
    if result.strategy != "ruleout":
        return {ASK: "ask", NONE: "none"}.get(result.answer_text, "answer") if result.answer else None
    if result.unsure_reason == "needs_info":
        return "ask"
    return {"answered": "answer", "none_survives": "none"}.get(result.status)


def mark(item: Item, result: Result) -> Marks:
    gold, got = item.gold, outcome(result)
    right = got == gold["outcome"] and (got != "answer" or _names_the_answer(result.answer_text, gold))
    settled = gold["outcome"] != "ask"
    return {
        **basic(result, right),
        "answered": got == "answer",
        "settled: answered rightly": among(settled, right),
        "a Yes found": among(gold.get("answer") == "Yes", right),
        "a No found": among(gold.get("answer") == "No", right),
        "a fact is missing: asked": among(not settled, right),
        "settled: asked all the same": among(settled, got == "ask"),
    }


def mark_or_sharc(item: Item, result: Result) -> Marks:
    wanted, asked = set(words(item.gold.get("follow_up", ""))), set(words(result.follow_up or ""))
    sources = [evidence.source for evidence in result.evidence[:1]]
    return {
        **mark(item, result),
        "a fact is missing: asked in half of its words": among(bool(wanted), 2 * len(wanted & asked) >= len(wanted)),
        "first quote is from the right rule": sources == [item.gold["source"]],
    }


def mark_guides(item: Item, result: Result) -> Marks:
    gold, got = item.gold, outcome(result)
    names_it = got == "ask" and holds_any(result.follow_up or "", gold.get("missing", []))
    return {
        **mark(item, result),
        "a fact is missing: asked for that fact": among(gold["outcome"] == "ask", names_it),
        "fits nothing: none survives": among(gold["outcome"] == "none", got == "none"),
        "none survives, wrongly": got == "none" and gold["outcome"] != "none",
    }


def _names_the_answer(reply: str, gold: dict) -> bool:
    """Yes and No are exact. A fault or scheme is named by any of its phrases, and no other may be named too."""
    if "names" not in gold:
        return words(reply) == words(gold["answer"])
    return [name for name, phrases in gold["names"].items() if holds_any(reply, [name, *phrases])] == [gold["answer"]]


SETS = {"or-sharc": Set(or_sharc, mark_or_sharc), "guides": Set(guides, mark_guides)}
