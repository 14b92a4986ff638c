"""Tokens, round trips and throughput with a hosted model, against a loopback server.

python benchmarks/hosted.py                   the example handbook, then timings with 1 s a reply
python benchmarks/hosted.py DOCS QUESTIONS    tokens on your own folder, for questions with options and keys
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
from functools import cache
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path[0] = str(ROOT / "tests")  # In place of this folder, where "hosted" would be this file.

from huggingface_hub import hf_hub_download  # noqa: E402
from services.oracle import Oracle  # noqa: E402
from services.servers import OpenAIServer  # noqa: E402
from tokenizers import Tokenizer  # noqa: E402

from ruleout import create_eliminator  # noqa: E402
from ruleout.batch.job import run_job  # noqa: E402
from ruleout.batch.questions import read_questions  # noqa: E402
from ruleout.graphs.eliminator import make_dependencies  # noqa: E402
from ruleout.language.labels import label_of  # noqa: E402
from ruleout.language.negation import made_positive  # noqa: E402
from ruleout.language.premises import stems  # noqa: E402
from ruleout.language.sentences import one_line, sentences  # noqa: E402
from ruleout.question import Question  # noqa: E402

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
REPLY_SECONDS = 1.0
QUESTIONS = 100


class Examinee(Oracle):
    """Knows the key. It finds support only if it is shown the annotated evidence and is not `stumped`."""

    def __init__(self, asked, stumped):
        (key,) = (one_line(text) for place, text in enumerate(asked.options) if label_of(place) in asked.answer)
        super().__init__(key, confidence=90)
        self.asked, self.stumped, self.was_shown = asked, stumped, False

    def _labels(self, task):
        return [label for label, text in re.findall(r"^\((\w+)\) (.*)", task, re.M) if text == self.right[0]]

    def _believes(self, option):
        """In a question with NOT, all the options but the key hold."""
        return (option == self.right[0]) != bool(made_positive(self.asked.question))

    def _check(self, statement, evidence):
        named = [option for option in map(one_line, self.asked.options) if option in statement]
        meant = max(named, key=lambda o: (statement.endswith(o), o not in self.asked.question, len(o)))
        needed = [_letters(sentence) for sentence in sentences(str(self.asked.extra.get("evidence", "")))]
        shown = all(sentence in _letters(evidence) for sentence in needed)
        self.was_shown |= shown and meant == self.right[0]
        known = "true" if self._believes(meant) else "false"
        verdict = "unknown" if self.stumped or (evidence and not shown) else known
        check = {"reason": "So it seems.", "verdict": verdict, "confidence": self.confidence}
        if not (lines := re.findall(r"\[(\d+)\] (.*)", evidence)):
            return check
        nearest, _ = max(lines, key=lambda line: len(stems(line[1]) & stems(statement)))
        return {"cited": [int(nearest)], **check}


def _letters(text):
    return re.sub(r"[\W\d]", "", text)


@cache
def tokenizer():
    return Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json"))


def tokens_sent(server):
    """The system message, the prompt and the reply's schema of every request."""
    bodies = [exchange.body for exchange in server.exchanges]
    texts = [message["content"] for body in bodies for message in body["messages"]]
    schemas = [body["response_format"]["json_schema"]["schema"] for body in bodies if "response_format" in body]
    texts += [json.dumps(schema, separators=(",", ":")) for schema in schemas]
    return sum(len(tokenizer().encode(text).ids) for text in texts)


def tokens_repeated(server):
    """The lines with which a prompt begins as an earlier one did, which a provider's prefix cache could spare."""
    seen, repeated = set(), 0
    for exchange in server.exchanges:
        text = "\n".join(message["content"] for message in exchange.body["messages"])
        prefixes = list(accumulate(text.splitlines(keepends=True)))
        repeated += len(tokenizer().encode(max(seen.intersection(prefixes), key=len, default="")).ids)
        seen.update(prefixes)
    return repeated


def token_table(server, docs, questions, shares):
    annotated = docs and all("evidence" in asked.extra for asked in questions)

    def run(share, **settings):
        graph, server.exchanges = create_eliminator(**server.keywords, docs=docs, **settings), []
        stumped = random.Random(0).sample(range(len(questions)), round(share * len(questions)))
        went_back = shown = 0
        for place, asked in enumerate(questions):
            server.model = Examinee(asked, place in stumped)
            result = graph.invoke(asked.model_dump())["result"]
            assert not result.failed, result.warnings
            went_back += any(step.node == "backtrack" for step in result.steps)
            shown += server.model.was_shown
        return len(server.exchanges), tokens_sent(server), tokens_repeated(server), went_back, shown

    runs = {"self-consistency": run(0, strategy="self-consistency")}
    runs |= {f"default, {share:.0%} unsupported": run(share) for share in (shares if docs else shares[:1])}
    runs[f"fast, {shares[0]:.0%} unsupported"] = run(shares[0], effort="fast")
    count, title = len(questions), f"{len(questions)} questions, {'with' if docs else 'no'} documents"
    heads = f"{'calls':>7}{'tokens sent':>13}{'ratio':>7}{'repeated':>10}{'went back':>11}{'judge had evidence':>20}"
    print(f"\n{title:32}{heads}")
    for name, (calls, tokens, repeated, went_back, shown) in runs.items():
        ratio, had = tokens / runs["self-consistency"][1], shown if annotated and name != "self-consistency" else "-"
        sent = f"{calls / count:7.1f}{tokens / count:13,.0f}{ratio:7.2f}{repeated / tokens:10.0%}"
        print(f"{name:32}{sent}{went_back:11}{had:>20}")


def question(options, filler=100):
    context = " ".join(f"Lorry {n} left the yard on time." for n in range(filler)) + " The depot is in Oslo."
    towns = ["Oslo", *(f"Town {n}" for n in range(1, options))]
    return {"question": "Where is the depot?", "options": towns, "context": context}


def timed(server, asked, **settings):
    graph = create_eliminator(**server.keywords, **settings)
    server.model, server.delay = Oracle(), 0
    graph.invoke(asked)
    server.delay, server.exchanges = REPLY_SECONDS, []
    started = time.perf_counter()
    graph.invoke(asked)
    return time.perf_counter() - started


def single_questions(server):
    runs = {
        "4 options": (question(4), {}),
        "12 options": (question(12), {}),
        "4 options, fast": (question(4), {"effort": "fast"}),
        "4 options, self-consistency": (question(4), {"strategy": "self-consistency"}),
    }
    seconds = {}
    print(f"\n{'with 700 words of context':32}{'calls':>7}{'tokens sent':>13}{'round trips':>13}{'seconds':>9}")
    for name, (asked, settings) in runs.items():
        seconds[name] = timed(server, asked, **settings)
        calls, tokens = len(server.exchanges), tokens_sent(server)
        print(f"{name:32}{calls:7}{tokens:13,}{server.round_trips:13}{seconds[name]:9.2f}")
    print(f"12 options take {seconds['12 options'] / seconds['4 options']:.2f} times as long as 4.")


def batch(server, folder):
    line = '{"question": "Where is the depot?", "options": ["Lima", "Oslo", "Cairo", "Quito"]}\n'
    (folder / "questions.jsonl").write_text(line * QUESTIONS)
    rows, deps = read_questions(folder / "questions.jsonl"), make_dependencies(**server.keywords)
    server.exchanges = []
    started = time.perf_counter()
    run_job(rows, deps, folder / "results.jsonl")
    seconds, limit = time.perf_counter() - started, deps.settings.concurrency
    ideal = len(server.exchanges) * REPLY_SECONDS / limit
    print(
        f"{QUESTIONS} questions: {len(server.exchanges)} calls in {seconds:.1f} s, at most {server.most_at_once} at "
        f"once; {ideal / seconds:.0%} of the rate that a limit of {limit} allows."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", nargs="?", type=Path)
    parser.add_argument("questions", nargs="?", type=Path, default=ROOT / "examples/questions.jsonl")
    parser.add_argument("--limit", type=int, default=30, help="questions, spread evenly over the file")
    parser.add_argument(
        "--unsupported", type=float, nargs="+", default=[0.2, 0, 0.5], help="shares of questions that stump the judge"
    )
    given, started = parser.parse_args(), time.perf_counter()
    asked = [row.question for row in read_questions(given.questions) if isinstance(row.question, Question)]
    asked = [one for one in asked if one.kind == "one" and one.options and len(one.answer or []) == 1]
    if not asked:
        parser.error(f"{given.questions} has no question with options and one right answer")
    asked = asked[:: max(1, len(asked) // given.limit)][: given.limit]

    with OpenAIServer() as server, tempfile.TemporaryDirectory() as scratch:
        for docs in (given.docs or ROOT / "examples/handbook", None):
            token_table(server, docs, asked, given.unsupported)
        if not given.docs:
            single_questions(server)
            batch(server, Path(scratch))
    print(f"\n{time.process_time():.0f} s of CPU, {time.perf_counter() - started:.0f} s in all.")


if __name__ == "__main__":
    main()
