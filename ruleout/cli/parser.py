"""The commands and their flags. A flag left out is None, and takes its default from `Settings`."""

import argparse
from pathlib import Path
from typing import NoReturn, get_args

from ruleout.errors import InputError
from ruleout.settings import Strategy

STRATEGIES = list(get_args(Strategy))
_OPTIONS_FILE = "options with descriptions and examples, as CSV, XLSX or JSON"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="ruleout", description="Answer a question by elimination, and see why each alternative fell.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    ask = commands.add_parser("ask", help="answer one question")
    ask.add_argument("question")
    _add_asking(ask)

    _add_asking(commands.add_parser("chat", help="a conversation in the terminal, one message to a line"))

    batch = commands.add_parser("batch", help="answer a file of questions, and audit its keys")
    batch.add_argument("file", type=Path, help="a spreadsheet, JSON, a quiz in text or Word, or a Moodle export")
    batch.add_argument("--out", type=Path, metavar="RESULTS.{jsonl,csv,xlsx}", help="the same command resumes it")
    batch.add_argument("--options", type=Path, metavar="FILE", help=f"{_OPTIONS_FILE}, for every question")
    batch.add_argument("--dry-run", action="store_true", help="only show the questions as they were read")
    _add_html(batch)
    _add_layout(batch)
    _add_scheduler(batch)
    _add_settings(batch)

    verify = commands.add_parser("verify", help="check each claim of a text against the evidence")
    verify.add_argument("file", metavar="FILE", help="the text or document to check, or - for standard input")
    verify.add_argument("--context", metavar="TEXT", help="text to use as evidence")
    verify.add_argument("--question", metavar="TEXT", help="the question that the text answers")
    verify.add_argument("--json", action="store_true", help="print the whole result as JSON")
    _add_html(verify)
    _add_settings(verify, answers_questions=False)

    _add_settings(commands.add_parser("mcp", help="serve the tools rule_out and verify over stdio (the mcp extra)"))

    show = commands.add_parser("show", help="draw saved results again, without a model")
    show.add_argument("file", type=Path, metavar="RESULTS.jsonl")
    _add_html(show)

    evaluate = commands.add_parser("eval", help="compare strategies on questions with known answers")
    evaluate.add_argument("file", type=Path)
    evaluate.add_argument("--format", metavar="NAME", help="a public data set's format (default: recognised)")
    evaluate.add_argument("--limit", type=int, metavar="N", help="sample this many questions")
    evaluate.add_argument("--seed", type=int, default=0, metavar="N", help="for sampling and shuffling (default: 0)")
    evaluate.add_argument("--keep-raw", action="store_true", help="also save every prompt and reply")
    evaluate.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="resumed if it exists")
    _add_scheduler(evaluate)
    _add_layout(evaluate)
    _add_settings(evaluate, strategy_action="append")

    compare = commands.add_parser("compare", help="compare two saved runs, question by question")
    compare.add_argument("first", type=Path, metavar="FIRST.jsonl")
    compare.add_argument("second", type=Path, metavar="SECOND.jsonl")

    calibrate = commands.add_parser("calibrate", help="fit the thresholds to questions with known answers")
    calibrate.add_argument("file", type=Path)
    calibrate.add_argument("--out", type=Path, required=True, metavar="CALIBRATION.json")
    calibrate.add_argument(
        "--survival", type=float, default=0.95, metavar="P", help="how often the right answer must survive"
    )
    _add_scheduler(calibrate)
    _add_layout(calibrate)
    _add_settings(calibrate)

    index = commands.add_parser("index", help="index documents ahead of the first question")
    index.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    index.add_argument("--forget", action="store_true", help="remove these documents' text from the cache instead")

    graph = commands.add_parser("graph", help="draw a strategy's graph")
    graphs = [*STRATEGIES, "verify"]
    graph.add_argument("--strategy", choices=graphs, default="ruleout", metavar="S", help=", ".join(graphs))
    graph.add_argument("--out", type=Path, metavar="FILE.{svg,png,mmd}", help="default: Mermaid on standard output")
    return parser


def _add_asking(command: argparse.ArgumentParser) -> None:
    choices = command.add_mutually_exclusive_group()
    choices.add_argument(
        "-o", "--option", dest="options", action="append", metavar="OPTION", help="repeat for each option"
    )
    choices.add_argument("--options", type=Path, metavar="FILE", help=_OPTIONS_FILE)
    command.add_argument("--context", metavar="TEXT", help="text to use as evidence")
    command.add_argument(
        "--kind", choices=["one", "all", "order"], help="one answer (default), all that apply, or an order"
    )
    command.add_argument("--json", action="store_true", help="print the whole result as JSON")
    _add_html(command)
    _add_settings(command)


def _add_html(command: argparse.ArgumentParser) -> None:
    command.add_argument("--html", type=Path, metavar="FILE", help="also write a self-contained page")


def _add_scheduler(command: argparse.ArgumentParser) -> None:
    command.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster (needs the dask extra)")


def _add_layout(command: argparse.ArgumentParser) -> None:
    """`Layout.take` collects these from the parsed flags."""
    add = command.add_argument_group("layout of the question file, where it cannot be recognised").add_argument
    add(
        "--column",
        action="append",
        metavar="ROLE=COLUMN",
        help="a header, a letter or a range (C:F, or C: for the rest); repeatable. Roles: question, option, "
        "options (in one cell), answer, right, wrong, wrong-count, id, context, kind, picture, extra",
    )
    add("--header", type=int, metavar="ROW", help="the header's row, or 0 if there is none")
    add("--keys", choices=["letter", "text", "from-0", "from-1"], help="what a key is, where it could be several")
    add("--separator", metavar="CHAR", help="between cells: a character, or tab")
    add("--option-separator", metavar="TEXT", help="between options that share a cell: text, or newline")


def _add_settings(
    command: argparse.ArgumentParser, strategy_action: str = "store", answers_questions: bool = True
) -> None:
    add = command.add_argument_group("evidence, model and method").add_argument
    add("--docs", action="append", metavar="PATH", help="a file or folder of evidence; repeatable")
    add("--web", action="store_true", help="search the web too, with Tavily")
    add(
        "--model",
        metavar="NAME",
        help="local (default), local:<hub name or folder>, or PROVIDER:NAME, as in openai:<name> or ollama:<name>",
    )
    add("--judge", metavar="MODEL", help="a second model that compares and checks, while --model writes")
    add("--base-url", metavar="URL", help="the model's server, such as an OpenAI-compatible one")
    add("--api-key-env", metavar="NAME", help="the variable whose key goes to --base-url (default: no key)")
    add("--prompts", metavar="FILE", help="replacements for named prompts, as TOML")
    add("--max-total-tokens", type=int, metavar="N", help="tokens for the whole run")
    add("--timeout", type=float, metavar="S", help="seconds for one hosted request (default: 120)")
    add("--concurrency", type=int, metavar="N", help="questions, and hosted calls, in flight (default: 16)")
    if not answers_questions:
        add("--max-calls", type=int, metavar="N", help="model calls for the text (default: 12 a claim)")
        return
    add("--strategy", action=strategy_action, choices=STRATEGIES, metavar="S", help=", ".join(STRATEGIES))
    add("--effort", choices=["thorough", "fast"], help="fast checks only the candidates that could still win")
    add("--self-ask", action="store_true", help="break each premise into sub-questions")
    add("--examples", metavar="FILE", help="worked examples, as a question file with rationales")
    add("--shots", type=int, metavar="K", help="how many of them to show (default: up to 8)")
    add("--calibration", metavar="FILE", help="thresholds from ruleout calibrate")
    add("--candidates", type=int, metavar="K", help="answers to propose, or orders to show (default: 4)")
    add("--samples", type=int, metavar="N", help="chains for self-consistency (default: 5)")
    add("--max-rounds", type=int, metavar="N", help="backtracking rounds (default: 2)")
    add("--max-calls", type=int, metavar="N", help="model calls for each question (default: 100, and 30 an option)")
