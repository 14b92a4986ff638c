"""The `ruleout` command. Commands are imported only when run, so that --help is instant."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ruleout.cli.parser import build_parser
from ruleout.errors import InputError, RuleoutError, command_line


@command_line()
def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = vars(build_parser().parse_args(argv))
        status: int = import_module(f"ruleout.cli.{arguments.pop('command')}").run(**arguments)
        sys.stdout.flush()
    except RuleoutError as error:
        complain(str(error))
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        complain("Stopped.")
        return 130
    except BrokenPipeError:
        # Whoever read the output has had enough, as `head` does; Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def complain(message: str) -> None:
    printable = "".join(char if char.isprintable() else " " for char in message)
    sys.stderr.write(f"ruleout: {printable}\n")
