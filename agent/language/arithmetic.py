"""Spoken or typed arithmetic, rewritten in digits and symbols."""

import re
from decimal import Decimal

from agent.folding import fold
from agent.language.lexicon import Lexicon
from agent.language.patterns import Scan, Value

_OPERAND = r"(?:(?:- ?|sqrt ?|\( ?)*(?:[\d.]+|pi)(?: ?(?:%|\)))*)"
_EXPRESSION = re.compile(rf"{_OPERAND}(?: ?(?:\*\*|[-+*/]|mod) ?{_OPERAND})*")
_CONVERSION = re.compile(r"(?:- ?)?[\d.]+ \S+ to \S+")
# A date, a score, a phone number or a signed number: "3/4", "2-1", "+1".
_NOT_A_SUM = re.compile(r"[-+]?[\d.]+%?|\+?\d+(?:-\d+)+|\d+(?:/\d+)+")


def read_arithmetic(text: str, lexicon: Lexicon) -> str | None:
    """None unless the whole message is one calculation."""
    scan = lexicon.scan(text)
    parts: list[str] = []
    index = 0
    while index < len(scan.pieces):
        step = _longest(scan, index, lexicon)
        if step is None:
            return None
        index, symbols = step
        parts += [symbols] if symbols else []
    expression = (
        " ".join(parts).replace("( ", "(").replace(" )", ")").replace(" %", "%").replace(" ** ", "**")
    )
    expression = re.sub(r"(^|[-+*/(] ?)- ", r"\1-", expression.replace("sqrt (", "sqrt("))
    if _CONVERSION.fullmatch(expression):
        return expression
    is_sum = not _NOT_A_SUM.fullmatch(fold(text).strip(" ?")) and expression.strip("-()%.0123456789 ") != ""
    is_sum = is_sum or (" - " in expression and not _NOT_A_SUM.fullmatch(fold(text).strip(" ?")))
    is_whole = _EXPRESSION.fullmatch(expression) and expression.count("(") == expression.count(")")
    return expression if is_sum and is_whole and expression != "pi" else None


def _longest(scan: Scan, index: int, lexicon: Lexicon) -> tuple[int, str] | None:
    steps = [
        (end, symbols.format_map({name: _written(value) for name, value in slots.items()}))
        for end, symbols, slots in scan.matches(lexicon.arithmetic, index)
    ]
    return max(steps, key=lambda step: step[0], default=None)


def _written(value: Value) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
