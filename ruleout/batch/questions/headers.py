"""Tells what each column holds, from its header or from --column. JSON's field names count as headers."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from difflib import get_close_matches

from anyascii import anyascii

from ruleout.batch.questions.layout import ROLES, Layout, Role
from ruleout.errors import InputError
from ruleout.language.labels import label_of, labels_for

Roles = dict[Role, list[int]]

NO_KEYS = " No column has keys (see --column)."
OPTION_WORDS = (
    "option|opt|op|choice|answer|ans|answeroption|answerchoice|alternative|response|"
    "opcion|opcao|respuesta|resposta|alternativa|antwort|reponse|choix"
)
_USUAL: dict[Role, str] = {
    "question": "question questiontext questionstem stem questions pregunta pergunta frage questao enunciado domanda",
    "answer": "answer correct correctanswer correctanswers correctoption correctoptions correctchoice rightanswer "
    "answerkey answerindex correctindex correctanswerindex correctoptionindex correctletter correctans correctresponse "
    "correctanswerid correctoptionid correctchoiceid answerid "
    "respuesta respuestacorrecta correcta resposta respostacorreta correta gabarito antwort richtigeantwort reponse "
    "bonnereponse",
    "options": "options choices answeroptions answerchoices questionanswers possibleanswers alternatives opciones "
    "opcoes alternativas antworten",
    "id": "id questionid qid",
    "context": "context passage",
    "kind": "kind questiontype type",
    "picture": "image picture questionimage imageurl imagelink audio video media",
}
# These are used for other things too, so they count only where no usual header does.
_VAGUE: dict[Role, str] = {
    "question": "prompt q itemtext text message tickettext body utterance",
    "answer": "key ans solution right answers losung a",
    "options": "answers",
    "id": "no number questionno questionnumber",
}
_NUMBERED = re.compile(rf"({OPTION_WORDS}|a|o|)([a-z]|\d{{1,3}})")
_WRONG = re.compile(r"(?:(?:wrong|incorrect|distract[oe]r)(?:answer|option|choice)?|false(?:answer|option))[a-z]?\d*")
_RIGHT = re.compile(r"(?:right|correct)(?:answer|option|choice)?\d+")
_IS_RIGHT = re.compile(rf"(?:is)?correct(?:[a-z]|\d+)|(?:{OPTION_WORDS})?(?:[a-z]|\d+)(?:is)?correct")
KEY_ROLES: set[Role] = {"answer", "right", "wrong-count", "is-right"}
_REMARK = re.compile(r"(?:\(|\s[-–]\s|\n).*", re.S)
_ONE_COLUMN = ("question", "options", "answer", "wrong-count", "id", "context", "kind")
_OPTION_ROLES: set[Role] = {"option", "options", "wrong"}


def plain(header: str) -> str:
    """Letters and digits. "Question #" and "% correct" keep the sign, which says that they hold something else."""
    spelt = re.sub(r"#(?! ?\d)", "no", anyascii(header).lower().replace("%", "percent"))
    return re.sub(r"[^a-z0-9]", "", spelt)


def roles_of(headers: Sequence[str], layout: Layout, own_names_first: bool = False) -> Roles:
    """Columns that the user named, and then those with usual headers. A column without a role is carried along."""
    roles: Roles = {}
    for role, column in layout.column:
        roles.setdefault(role, []).extend(columns_named(column, headers) or [])
        if role in _ONE_COLUMN and len(roles[role]) > 1:
            if role != "options":
                raise InputError(f"--column names more than one column for {role}.")
            roles.setdefault("option", []).extend(roles.pop("options"))
    if "options" in roles and "option" in roles:
        roles["option"] += roles.pop("options")
    alone = {columns[0] for columns in roles.values() if len(columns) == 1}
    # An open range, such as C:, leaves out the columns that have a role of their own.
    roles = {role: [c for c in cs if len(cs) == 1 or c not in alone] for role, cs in roles.items() if cs}
    taken = {column for columns in roles.values() for column in columns}
    free = {column: header for column, header in enumerate(headers) if header and column not in taken}
    _Recogniser(free, roles, own_names_first).recognise()
    if "wrong" in roles and "answer" in roles:
        roles.setdefault("right", roles.pop("answer"))
    return roles


def columns_named(name: str, headers: Sequence[str]) -> list[int] | None:
    """A header comes before a letter or a number that is spelt the same."""
    if (column := _column(name, headers)) is not None:
        return [column]
    start, colon, end = name.partition(":")
    first, last = _column(start, headers), _column(end, headers) if end else len(headers) - 1
    return list(range(first, last + 1)) if colon and first is not None and last is not None else None


def names_a_question(name: str) -> bool:
    return plain(name) in f"{_USUAL['question']} {_VAGUE['question']}".split()


def names_options(name: str) -> bool:
    return plain(name) in f"{_USUAL['options']} {_VAGUE['options']}".split()


def has_options(roles: Roles) -> bool:
    return bool(_OPTION_ROLES & roles.keys())


def described(headers: Sequence[str], roles: Roles) -> str:
    parts = [
        f"{role} = {', '.join(headers[column] or label_of(column) for column in roles[role])}"
        for role in ROLES
        if role in roles and role != "extra"
    ]
    keyless = "" if roles.keys() & KEY_ROLES else NO_KEYS
    return f"Columns: {'; '.join(parts)}.{keyless}"


def _column(name: str, headers: Sequence[str]) -> int | None:
    for spell in (str, str.casefold) if ":" in name else (str, str.casefold, plain):
        if (wanted := spell(name.strip())) and wanted in (spelt := list(map(spell, headers))):
            return spelt.index(wanted)
    for places in (labels_for(len(headers)), [str(number + 1) for number in range(len(headers))]):
        if name.strip().upper() in places:
            return places.index(name.strip().upper())
    return None


class _Recogniser:
    def __init__(self, free: dict[int, str], roles: Roles, own_names_first: bool) -> None:
        self._headers, self._roles, self._own_names_first = free, roles, own_names_first
        self._free = {column: (plain(header), plain(_REMARK.sub("", header))) for column, header in free.items()}
        self._strays: list[int] = []

    def recognise(self) -> None:
        self._take("options", self._among(_USUAL["options"]))
        if not has_options(self._roles):
            self._take("option", self._series())
        if len(flags := self._matching(_IS_RIGHT)) == len(self._roles.get("option", [])):
            self._take("is-right", flags)
        self._take("wrong", self._matching(_WRONG))
        if "wrong" in self._roles:
            self._take("right", self._matching(_RIGHT))
        for role, names in _USUAL.items():
            self._take(role, self._among(names))
        for role in ("question", "answer"):
            self._take(role, self._misspelt(_USUAL[role]))
        for role, names in _VAGUE.items():
            self._take(role, self._among(names)[:1])
        # Without a question column it is no header, and a row may well hold "A" twice.
        if "question" in self._roles and (strays := [column for column in self._strays if column in self._free]):
            raise InputError(
                f"The header {self._headers[strays[0]]!r} repeats an option or skips one; correct it, or name the "
                "options with --column option=FIRST:LAST."
            )

    def _take(self, role: Role, columns: list[int]) -> None:
        rivals = _OPTION_ROLES if role in _OPTION_ROLES else {role}
        if role == "answer":
            rivals = KEY_ROLES
        if not columns or rivals & self._roles.keys():
            return
        if role in _ONE_COLUMN and len(columns) > 1:
            if role in ("question", "answer") and not (self._own_names_first and self._free[columns[0]][0] == role):
                first, second = (self._headers[column] for column in columns[:2])
                raise InputError(
                    f"Both {first!r} and {second!r} could hold the {role}; choose with --column {role}=COLUMN."
                )
            columns = [min(columns, key=lambda column: self._headers[column].strip().lower() != role)]
        self._roles[role] = columns
        for column in columns:
            del self._free[column]

    def _among(self, names: str) -> list[int]:
        """A header with a remark, such as "Answer (explained)", counts only where none is bare."""
        for form in (0, 1):
            if found := [c for name in names.split() for c, forms in self._free.items() if forms[form] == name]:
                return found
        return []

    def _matching(self, pattern: re.Pattern[str]) -> list[int]:
        return [column for column, forms in self._free.items() if any(map(pattern.fullmatch, forms))]

    def _misspelt(self, names: str) -> list[int]:
        def near(header: str) -> list[str]:
            return [name for name in names.split() if name[0] == header[:1] and abs(len(name) - len(header)) < 2]

        spelt = {column: bare for column, (_, bare) in self._free.items() if bare.isalpha() and len(bare) > 5}
        unknown = {column: header for column, header in spelt.items() if header not in _VAGUE["id"].split()}
        return [column for column, header in unknown.items() if get_close_matches(header, near(header), cutoff=0.83)]

    def _series(self) -> list[int]:
        """Option A, Option B...; choice_1, choice_2...; or just A, B... They need not stand in that order."""
        found: dict[tuple[str, bool], dict[int, list[int]]] = defaultdict(dict)
        for form in (1, 0):  # "Option A" takes the place of "Option A (feedback)".
            alike: dict[tuple[str, str], list[int]] = defaultdict(list)
            for column, forms in self._free.items():
                if match := _NUMBERED.fullmatch(forms[form]):
                    alike[match[1], match[2]].append(column)
            for (stem, mark), columns in alike.items():
                found[stem, mark.isdigit()][int(mark) if mark.isdigit() else ord(mark) - ord("a") + 1] = columns
        series = max(found.values(), key=lambda series: len(_unbroken(series)), default={})
        if len(numbers := _unbroken(series)) < 2:
            repeated = [column for column, forms in self._free.items() if re.fullmatch("option|choice", forms[0])]
            return repeated if repeated[1:] else []
        self._strays = [c for number in numbers for c in series[number][1:]] + series.get(numbers.stop + 1, [])
        return [series[number][0] for number in numbers]


def _unbroken(numbers: Container[int]) -> range:
    first = end = 0 if 0 in numbers else 1
    while end in numbers:
        end += 1
    return range(first, end)
