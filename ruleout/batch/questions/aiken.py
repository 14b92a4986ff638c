"""Reads Moodle's Aiken format: a question, lettered options, and a line such as "ANSWER: B"."""

import re

from ruleout.batch.questions.bank import Entry
from ruleout.errors import InputError
from ruleout.language.labels import label_of

ANSWER_LINE = re.compile(r"^[^\S\n]*ANSWER[^\S\n]*:(.*)$", re.I | re.M)
_OPTION = re.compile(r"([A-Za-z])(?:\)|\.(?=\s|$))\s*(.*)")
_REMARK = re.compile(r"(explanation|feedback|rationale)\s*:\s*(.+)", re.I)


def read_aiken(text: str, notes: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    current: Entry | None = None
    loose: dict[int, str] = {}  # Lines that either continue an option or begin the next question.
    answered = -1  # The last line of the question before.

    def begin() -> Entry:
        numbers = list(loose)
        gaps = [place for place in range(1, len(numbers)) if numbers[place] > numbers[place - 1] + 1]
        if gaps and (not entries or numbers[0] == answered + 1):
            notes.append(f"Line {numbers[0]} is passed over as a {'remark' if entries else 'title'}.")
            numbers = numbers[gaps[0] :]
        entries.append(Entry(numbers[0], {"question": "\n".join(loose[n] for n in numbers)}, keys_are="letter"))
        loose.clear()
        return entries[-1]

    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        option, answer = _OPTION.fullmatch(line), ANSWER_LINE.match(line)
        if option and loose and option[1].upper() == "A":
            current = begin()
            current.options.append(option[2])
        elif entries and (current or not loose) and (remark := _REMARK.fullmatch(line)):
            # It gives the key away, so it must not become part of an option or of the next question.
            entries[-1].fields[remark[1].lower()], answered = remark[2], number
        elif current and (option or answer):
            if answered + 1 not in loose:  # Or else they go on with a remark.
                current.options[-1] = " ".join([current.options[-1], *loose.values()])
            loose.clear()
            if answer:
                current.key, current = [answer[1].strip()] if answer[1].strip() else None, None
                answered = number
            elif option:
                if option[1].upper() != (expected := label_of(len(current.options))):
                    current.fault = current.fault or InputError(f"Option {option[1]} stands where {expected} should.")
                current.options.append(option[2])
        elif answer and loose:
            begin().fault = InputError("It has no options that begin with A) or A. on lines of their own.")
        elif line:
            loose[number] = line
    if loose:
        notes.append(f"The text from line {min(loose)} on is passed over: it has no options.")
    if keyless := [entry.line for entry in entries if entry.key is None and not entry.fault]:
        notes.append(f"Questions without an ANSWER line: {len(keyless)}, the first on line {keyless[0]}.")
    return entries
