"""Shows a cell's value as a spreadsheet does in English, by its number format (ECMA-376, part 1, 18.8.31)."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|e[+-]|y+|m+|d+|h+|s+(?:\.0+)?|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_PLACES = ("0", "#", "?")
_ROUNDING = Context(prec=800, rounding=ROUND_HALF_UP)
# These stand for the short date of whoever opens the file, so no order of day and month is the right one.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
_DAY_ZERO = datetime(1899, 12, 30)


def displayed(value: object, number_format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float | date | time | timedelta):
        return "" if value is None else str(value)
    code = number_format or "General"
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(_LOCAL_DATES.get(code, code)):
        sections.append([]) if token == ";" else sections[-1].append(token)
    if not isinstance(value, int | float):
        return _moment(value, sections[0]) if code != "General" else str(value)
    number = Decimal(f"{value:.15g}")  # All the digits that a spreadsheet keeps.
    if not number.is_finite():
        return str(value)
    tokens, signed = _section(number, sections)
    text = _number(abs(number), tokens).strip()
    return f"-{text}" if signed and number < 0 and re.search("[1-9]", text) else text


def _section(number: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The section that applies, and whether it leaves the minus sign to us."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if any(conditions):
        met = (s for s, c in zip(sections, conditions, strict=True) if not c or _TESTS[c[1]](number, Decimal(c[2])))
        return next(met, ["General"]), True
    place = 1 if number < 0 else 2 if number == 0 else 0
    return (sections[place], False) if 0 < place < len(sections) and "@" not in sections[place] else (sections[0], True)


def _literal(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token.startswith('"'):
        return token[1:-1]
    return {"\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _number(number: Decimal, tokens: list[str]) -> str:
    number *= 100 ** tokens.count("%")
    if not any(token in _PLACES for token in tokens):
        general = f"{float(number):.15g}".upper()
        return "".join(general if token.lower() in ("general", "@") else _literal(token) for token in tokens)
    if "/" in tokens and "?" in tokens:
        return _fraction(number, tokens)
    for place, token in enumerate(tokens):
        if token.lower() in ("e+", "e-"):
            return _scientific(number, tokens[:place], token, tokens[place + 1 :])
    return _decimal(number, tokens)


def _decimal(number: Decimal, tokens: list[str]) -> str:
    places = [place for place, token in enumerate(tokens) if token in _PLACES] or [0]
    first, end = places[0], places[-1] + 1
    grouped = "," in tokens[first:end]
    while tokens[end : end + 1] == [","]:
        number, end = number / 1000, end + 1
    tokens = [token for place, token in enumerate(tokens) if token != "," or not first < place < end]
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], tokens[point + 1 :]
    rounded = number.quantize(Decimal(10) ** -sum(token in _PLACES for token in after), context=_ROUNDING)
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count("0"))
    digits = iter(decimals.rstrip("0").ljust(after.count("0"), "0"))
    ending = "".join(next(digits, "") if token in _PLACES else _literal(token) for token in after)
    return _filled(before, f"{int(whole):,}" if grouped and whole else whole) + "." * (point < len(tokens)) + ending


def _filled(tokens: list[str], digits: str) -> str:
    """Digits fill their places from the right, and the first place takes all that are left."""
    first = next((place for place, token in enumerate(tokens) if token in _PLACES), None)
    parts = []
    for place, token in reversed(list(enumerate(tokens))):
        if token in _PLACES:
            cut = 0 if place == first else -1
            parts.append(digits[cut:])
            digits = digits[:cut]
        else:
            parts.append(_literal(token))
    return "".join(reversed(parts)) + digits


def _scientific(number: Decimal, mantissa: list[str], mark: str, exponent: list[str]) -> str:
    before, _, after = "".join(token for token in mantissa if token in (*_PLACES, ".")).partition(".")
    power = Context(prec=len(after) + 1, rounding=ROUND_HALF_UP).plus(number).adjusted() if number else 0
    power -= power % max(len(before), 1)
    sign = "-" if power < 0 else mark[1].strip("-")
    return f"{_decimal(number.scaleb(-power), mantissa)}{mark[0]}{sign}{_decimal(Decimal(abs(power)), exponent)}"


def _fraction(number: Decimal, tokens: list[str]) -> str:
    code = "".join(map(_literal, tokens))
    if not (parts := re.search(r"([#0?,]+ +)?[#0?]+ */ *([1-9]\d*|[#0?]+)", code)):
        return _decimal(number, tokens)
    if parts[2][0] in _PLACES:
        above, below = Fraction(number).limit_denominator(10 ** len(parts[2]) - 1).as_integer_ratio()
    else:
        above, below = int(_ROUNDING.to_integral_value(number * int(parts[2]))), int(parts[2])
    whole, above = divmod(above, below) if parts[1] else (0, above)
    text = f"{whole or ''} {above}/{below}".strip() if above else str(whole)
    return code[: parts.start()] + text + code[parts.end() :]


def _moment(value: date | time | timedelta, tokens: list[str]) -> str:
    if isinstance(value, timedelta):
        moment = _DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    codes = [token.lower() for token in tokens]
    if not any(code.startswith(("s.", "ss.")) for code in codes) and moment.year < 9999:
        moment += timedelta(seconds=0.5)
    hour = moment.hour % 12 or 12 if "am/pm" in codes else moment.hour
    units = {place: code.lstrip("[")[0] for place, code in enumerate(codes) if re.match(r"[ymdhs]|\[[hms]+\]", code)}
    order = ["", *units.values(), ""]
    parts = [f"{'AM' if moment.hour < 12 else 'PM'}" if t.lower() == "am/pm" else _literal(t) for t in tokens]
    for (place, unit), earlier, later in zip(units.items(), order, order[2:], strict=False):
        code, _, decimals = codes[place].partition(".")
        if code.startswith("["):
            elapsed = (moment - _DAY_ZERO) // timedelta(seconds={"h": 3600, "m": 60, "s": 1}[unit])
            parts[place] = str(elapsed).zfill(len(code) - 2)
        elif unit == "y":
            parts[place] = str(moment.year)[-2 if len(code) < 3 else 0 :]
        elif unit in "md" and len(code) > 2:
            parts[place] = moment.strftime("%" + {"m": "bB", "d": "aA"}[unit][len(code) > 3])
        else:
            month_or_minute = moment.minute if earlier == "h" or later == "s" else moment.month
            count = {"m": month_or_minute, "d": moment.day, "h": hour, "s": moment.second}[unit]
            fraction = f".{moment.microsecond:06}"[: len(decimals) + 1] if decimals else ""
            parts[place] = str(count).zfill(len(code)) + fraction
    return "".join(parts)
