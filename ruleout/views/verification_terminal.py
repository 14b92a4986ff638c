"""A checked text's verdicts in the terminal. Colour only repeats what the words say."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ruleout.language import findings
from ruleout.language.sentences import one_line
from ruleout.verification import Verification
from ruleout.views.text import showable

_COLOURS = {"entailed": "green", "contradicted": "red", "unknown": "yellow"}
_INDENT = 4


def print_verification(checked: Verification, console: Console) -> None:
    for claim in checked.claims:
        lead = (f"{findings.verdict(claim)}: ", f"bold {_COLOURS[claim.verdict]}")
        # In a pipe a line stays whole, for grep.
        console.print(Text.assemble(lead, showable(one_line(claim.text))), soft_wrap=not console.is_terminal)
        for reason in map(showable, findings.reasons(claim)):
            if console.is_terminal:
                console.print(Padding(Text(reason, "italic"), (0, 0, 0, _INDENT), expand=False))
            else:
                console.print(Text(" " * _INDENT + reason), soft_wrap=True)
    console.print(Text(findings.headline(checked), f"bold {_COLOURS[checked.verdict]}"), soft_wrap=True)
