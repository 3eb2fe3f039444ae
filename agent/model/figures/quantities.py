"""Finds temperatures, speeds, amounts and percentages in text that is in digits and free of times."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.model.figures.figure import Figure, Kind, Role, Unit, follow_up, is_hedged, last_label, lead_up
from agent.model.figures.spelling import weekdays_in

_CELSIUS = Unit(Kind.TEMPERATURE)
_FAHRENHEIT = Unit(Kind.TEMPERATURE, 5 / 9, 32)
_DEGREES = Unit(Kind.TEMPERATURE, None)
_KMH = Unit(Kind.SPEED)
_BEAUFORT = Unit(Kind.SPEED, None)
_PERCENT = Unit(Kind.PERCENTAGE)
_BARE = Unit(Kind.BARE)
_BEAUFORT_STARTS = (0, 1, 6, 12, 20, 29, 39, 50, 62, 75, 89, 103, 118, 250)  # km/h

_DEGREE = r"(?:°|degrees?|deg)"
_HOURLY = r"(?: ?(?:/|per|an|每|1) ?(?:hour|hr|h|小时|时)|时速)"
_UNITS = {
    rf"(?:{_DEGREE} ?)?(?:celsius|centigrade|c)|摄氏度": _CELSIUS,
    rf"(?:{_DEGREE} ?)?(?:fahrenheit|f)|华氏度": _FAHRENHEIT,
    rf"{_DEGREE}|度": _DEGREES,
    rf"(?:km|kilomet(?:er|re)s?|公里|千米){_HOURLY}|kph|kmh|kmph": _KMH,
    rf"(?:miles?|mi|英里){_HOURLY}|mph": Unit(Kind.SPEED, 1.609),
    r"(?:m|met(?:er|re)s?|米) ?(?:/|per|a|每) ?(?:second|sec|s|秒)": Unit(Kind.SPEED, 3.6),
    r"knots?|kts?|kn": Unit(Kind.SPEED, 1.852),
    r"级(?!台阶)|bft|beaufort": _BEAUFORT,
    r"mm|millimet(?:er|re)s?|毫米": Unit(Kind.LENGTH),
    r"cm|centimet(?:er|re)s?|厘米|公分": Unit(Kind.LENGTH, 10),
    r'inch(?:es)?|in(?= of | expected| ?(?:[^\w @-]|$))|"(?= of )|英寸': Unit(Kind.LENGTH, 25.4),
    r"f(?:ee|oo)t(?= of )": Unit(Kind.LENGTH, 304.8),
    r"%|per ?cent": _PERCENT,
    r"[μu]g ?/ ?m3|微克|micrograms?": Unit(Kind.CONCENTRATION),
    r"hpa|mb|millibars?|百帕": Unit(Kind.PRESSURE),
    r"hours?|h|个?小时|个钟头": Unit(Kind.HOURS),
    r"days?|天": Unit(Kind.DAYS),
}
_ANY_UNIT = "|".join(_UNITS)
_NUMBER = r"\d{1,6}(?:\.\d{1,3})?"
_QUANTITY = re.compile(
    rf"(?<![a-z\d])(?<!\d\.)(?:(?P<first>-?{_NUMBER})(?:[ -]?(?P<first_unit>{_ANY_UNIT}))?"
    r" ?(?P<link>[-~到至/]|to|or|(?<=\d )and) ?)?"
    rf"(?P<last>-?{_NUMBER})(?P<decade>'?s\b|[多几来])?(?:[ -]?(?P<unit>{_ANY_UNIT})(?![a-z]))?"
)

# What a number is, by the last of these before it.
_LABELS: dict[str, tuple[Unit, Role | None]] = {
    r"temp(?:erature)?s?\b|气温|温度": (_DEGREES, None),
    r"(?<!in the )\b(?:highs?|max(?:imum)?|peaks?)\b(?: temp\w*)?|最高[气温度]*": (
        _DEGREES,
        Role.HIGH,
    ),
    r"(?<!in the )\b(?:lows?|min(?:imum)?)\b(?: temp\w*)?|最低[气温度]*": (_DEGREES, Role.LOW),
    r"fe(?:els?|eling|lt)(?: more)?[- ]like|wind ?chill|apparent|体感[温度最高低]*": (_DEGREES, Role.FEELS),
    r"humid(?:ity)?|湿度": (_PERCENT, Role.HUMIDITY),
    r"cloud cover|云量": (_PERCENT, Role.CLOUD),
    r"chance|probability|概率|几率|可能性": (_PERCENT, Role.CHANCE),
    r"\bwinds?\b|\bgusts?\b|风速|阵风": (Unit(Kind.SPEED, None), None),
    r"\bforce\b|风力": (_BEAUFORT, None),
    r"(?<![a-z])uvi?(?![a-z])|紫外线": (Unit(Kind.UV), None),
    r"aqi|air quality|空气质量": (Unit(Kind.AIR), None),
    r"visibility|能见度": (Unit(Kind.LENGTH, 1000), None),
}
_ROLES_AFTER = {
    r" ?(?:relative )?humidity| ?的?湿度": Role.HUMIDITY,
    r" ?cloud": Role.CLOUD,
    r" ?(?:chance|probability|risk)| ?的?(?:降[水雨雪])?(?:概率|几率|可能)": Role.CHANCE,
}
_DIFFERENCE_BEFORE = re.compile(
    r"(?:\b(?:by|up|down)|(?:difference|swing|drop|rise) of"
    r"|温差|相差|[升降]温|[上下][升降]|(?<!最)[高低冷暖热凉][出和快]?)[了约有达在为是 ]*$"
)
_DIFFERENCE_AFTER = re.compile(r" (?:warmer|cooler|colder|hotter|milder|higher|lower|more|less|difference)")
_NOW = re.compile(r"\b(?:now|current(?:ly)?|at the moment|at present)\b|现在|目前|当前|此刻")
_GAP = re.compile(
    r"\b(?:ahead|behind|difference|apart|until|left|to go|away)\b"
    r"|[时相]差|还[有剩]|[快慢早晚]了? ?\d"
)
_STATED = re.compile(
    r"(?:\b(?:is|be|to|of|at|around|about|near|reach\w*|hits?|currently|only|just)"
    r"|'s|[:是为达]) ?$"
)
_STANDS_ALONE = re.compile(
    r" ?(?:[^\w ]|$)| (?:in|at|on|by|and|with|today|tomorrow|tonight|later|now)\b"
    r"| (?:right|outside|out|this|there)\b| ?左右"
)
_MORE = re.compile(r"(?:over|above|more than|at least|超过|高于|突破) ?$")
_LESS = re.compile(r"(?:under|below|less than|<|不到|不足|低于|不超过) ?$")
_RANGE_LINKS = ("~", "-", "/", "to", "到", "至")
_THIRDS = {"low": (0, 4), "lower": (0, 4), "mid": (3, 7), "high": (6, 9), "upper": (6, 9)}


def _unit_named(written: str) -> Unit:
    """Some units, such as "in", count only before "of"."""
    return next(
        unit for pattern, unit in _UNITS.items() if re.fullmatch(f"(?:{pattern}) of ", f"{written} of ")
    )


def _leeway(number: str, found: re.Match[str], before: str, unit: Unit) -> tuple[float, float]:
    """How far below and above the number the truth may lie."""
    value, after = float(number), found.string[found.end() :]
    digit = 10.0 ** -len(number.partition(".")[2])
    step = 10 if value % 10 == 0 else 5 if value % 5 == 0 else digit
    if found["decade"]:
        low, high = _THIRDS.get(re.split("[- ]", before.rstrip("- "))[-1], (0, 9))
        return (-low, high) if value >= 0 else (high, -low)
    if _LESS.search(before) or after.startswith(("以下", "以内")):
        return step, 0
    if after.startswith("出头"):
        return 0, min(step, 3)
    if _MORE.search(before) or after.startswith(("以上", "多")):
        return 0, step
    slack = digit / 2
    if is_hedged(found):
        slack = max(digit, step / 2 if unit is _PERCENT else min(step / 2, 2))
    return slack, slack


def _label(before: str) -> tuple[Unit, Role | None]:
    """A label belongs to the first number after it."""
    return last_label(re.split(r"\d", before)[-1], _LABELS) or (_BARE, None)


def _role(found: re.Match[str], before: str, unit: Unit) -> Role | None:
    after = found.string[found.end() :]
    if unit.kind is Kind.TEMPERATURE and (
        _DIFFERENCE_BEFORE.search(before) or _DIFFERENCE_AFTER.match(after)
    ):
        return Role.DIFFERENCE
    if unit is _PERCENT and (named := [role for cue, role in _ROLES_AFTER.items() if re.match(cue, after)]):
        return named[0]
    labelled, role = _label(before)
    return role if labelled.kind is unit.kind else None


def _unit(found: re.Match[str], before: str) -> Unit:
    labelled, _ = _label(before)
    if written := found["unit"] or found["first_unit"]:
        unit = _unit_named(written)
        return labelled if unit is _BEAUFORT and labelled.kind in (Kind.UV, Kind.AIR) else unit
    if (found["decade"] or "").endswith("s") and float(found["last"]) <= 120:  # "the low 70s"
        return _DEGREES if labelled is _BARE else labelled
    if labelled.kind is Kind.LENGTH or _STANDS_ALONE.match(found.string, found.end()):
        return _DEGREES if labelled is _BARE and found["last"].startswith("-") else labelled
    return _BARE


def _is_claim(found: re.Match[str], before: str, unit: Unit) -> bool:
    if unit.kind in (Kind.HOURS, Kind.DAYS):
        return bool(_GAP.search(before[-12:] + found.string[found.start() : found.end() + 12]))
    return unit is not _BARE or bool(
        _STATED.search(before) and _STANDS_ALONE.match(found.string, found.end())
    )


def _weekday(text: str, clause: str) -> int | None:
    named = weekdays_in(clause) or weekdays_in(text)
    return min(named) if len(named) == 1 else None


def _as_speed(forces: Sequence[Figure]) -> Figure:
    """Force 2 to 3 is one claim: a speed within either."""
    values = [min(abs(int(force.value)), 12) for force in forces]
    start, end = _BEAUFORT_STARTS[min(values)], _BEAUFORT_STARTS[max(values) + 1]
    return replace(forces[0], unit=_KMH, value=start, below=0.5, above=end - start - 0.5)


def _placed(temperatures: list[Figure], link: str | None, clause: str) -> list[Figure]:
    """The roles that temperatures get from their place in a range, or from a "now" nearby."""
    if link in _RANGE_LINKS:
        low, high = sorted(temperatures, key=lambda figure: figure.value)
        ends = ((low, Role.LOW), (high, Role.HIGH))
        return [replace(figure, role=role, is_range_end=True) for figure, role in ends]
    return [replace(each, role=Role.NOW) if _NOW.search(clause) else each for each in temperatures]


def quantities(text: str) -> Iterator[Figure]:
    for found in _QUANTITY.finditer(text):
        before, after = lead_up(text, found.start()), follow_up(text, found.end())
        unit = _unit(found, before)
        role, weekday = _role(found, before, unit), _weekday(text, before + after)
        is_claim = _is_claim(found, before, unit)
        # "Rome is warmer, at 19°C" and "19°C in Rome"; but not the 10°C of "Rome has 19°C against 10°C".
        lead = before if re.search(r"\d", text[: found.start()]) else text[: found.start()]
        subject = "" if re.search(r"\d", lead) else lead + re.split(r"\d", after)[0]
        first_unit = _unit_named(found["first_unit"]) if found["first_unit"] else unit
        figures = [
            Figure(
                own_unit,
                float(number),
                *_leeway(number, found, before, unit),
                role=role,
                weekday=weekday,
                is_claim=is_claim,
                subject=subject,
            )
            for number, own_unit in ((found["first"], first_unit), (found["last"], unit))
            if number
        ]
        if unit is _BEAUFORT:
            yield _as_speed(figures)
        elif unit.kind is Kind.TEMPERATURE and role is None:
            nearby = re.split(r"\d", before)[-1] + re.split(r"\d|\b(?:than|from|to)\b", after)[0]
            yield from _placed(figures, found["link"], nearby)
        else:
            yield from figures
