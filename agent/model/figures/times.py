"""Finds clock times and dates in text that is already in digits."""

import re
from collections.abc import Callable, Iterator

from agent.model.figures.figure import Figure, Kind, Role, Unit, is_hedged, last_label, lead_up

HALF_DAY = 720  # minutes
CLOCK = Unit(Kind.CLOCK)
EITHER_HALF = Unit(Kind.CLOCK, None)  # "at five o'clock"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?![\d:°%]|\.\d|~| degrees)"

_MORNING = r"am\b|in the morning|this morning|凌晨|清晨|早上|早晨|上午|[今明]早"
_LATER = r"pm\b|(?:in the|this) (?:afternoon|evening)|下午|午后|傍晚"
_NIGHT = r"at night|tonight|晚上|晚间|夜里|夜间|半夜|深夜|[今明]晚"
_PART = f"{_MORNING}|{_LATER}|{_NIGHT}|中午"
_BEFORE = rf"(?:(?P<before>{_PART})的? ?)?(?<!\d)(?<!\d[.:])"
_AFTER = rf"(?: ?(?P<after>(?=[a-z])(?:{_PART})))"
_HOUR = r"(?P<hour>2[0-4]|[01]?\d)"
_MINUTE = r"(?P<minute>[0-5]\d)"
_HOUR_MARK = r"点(?!要|建议|注意|需要|原因|提醒)|时(?![间速候区])"
_SUN = {
    r"sunrise|sun (?:will )?(?:rise|come)|dawn|日出": Role.SUNRISE,
    r"sunset|sun (?:will )?(?:set|go)|dusk|日落": Role.SUNSET,
}
_SPOKEN_MINUTES = {"half": 30, "半": 30, "quarter": 15, "1刻": 15, "3刻": 45}


def _half_of_day(hour: int, part: str) -> int:
    """The hour on the 24-hour clock."""
    if re.fullmatch(_MORNING, part):
        return hour % 12
    if part == "中午":
        return hour if hour > 6 else hour + 12
    is_small_hours = re.fullmatch(_NIGHT, part) and hour % 12 < 5
    return hour if hour > 12 else hour % 12 + (0 if is_small_hours else 12)


def _clock(found: re.Match[str]) -> Iterator[Figure]:
    said = {name: text for name, text in found.groupdict().items() if text}
    hour, part = int(said["hour"]), said.get("before") or said.get("after")
    minute = _SPOKEN_MINUTES.get(said.get("minute", "")) or int(said.get("minute", 0))
    is_open = not part and 1 <= hour <= 12 and not said["hour"].startswith("0")
    minutes = 60 * (_half_of_day(hour, part) if part else hour) + (-minute if "to" in said else minute)
    slack = 0 if minute % 5 else 4 if said.get("minute", "half") in _SPOKEN_MINUTES else 2
    if is_hedged(found):
        slack = 30 if minute == 0 else 10
    role = last_label(lead_up(found.string, found.start()), _SUN)
    unit = EITHER_HALF if is_open else CLOCK
    if "vague" in said:
        yield Figure(unit, minutes + 30, 30, 30, role)
    else:
        yield Figure(unit, minutes, slack, slack, role)


def _noon(found: re.Match[str]) -> Iterator[Figure]:
    yield Figure(CLOCK, 0 if found["word"] == "midnight" else HALF_DAY, 30, 30)


def _offset(found: re.Match[str]) -> Iterator[Figure]:
    minutes = 60 * int(found["hour"]) + int(found["minute"] or 0)
    yield Figure(Unit(Kind.OFFSET), -minutes if found["sign"] == "-" else minutes)


def _date(found: re.Match[str]) -> Iterator[Figure]:
    said = found.groupdict()
    month = _MONTHS.index(said["name"]) + 1 if "name" in said else int(said.get("month", 0))
    yield Figure(Unit(Kind.DATE), 100 * month + int(said["day"]))


_Reading = Callable[[re.Match[str]], Iterator[Figure]]
_READINGS: tuple[tuple[str, _Reading], ...] = (
    (r"(?:utc|gmt) ?(?P<sign>[-+])(?P<hour>\d\d?)(?::?(?P<minute>\d\d))?", _offset),
    (r"\d{4}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _date),
    (r"(?:\d+ ?年 ?)?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]", _date),
    (rf"(?<!\d)(?<!\d[.:]){_DAY} (?:of )?{_MONTH}(?:,? \d{{4}})?", _date),
    (rf"\b{_MONTH}\.? (?:the )?{_DAY}(?:,? \d{{4}})?", _date),
    (r"(?<=day )(?P<day>\d\d?)(?= [^\w°%~-])", _date),
    (r"(?<!\d)(?P<day>\d\d?)日(?= +\w+day)", _date),
    (rf"(?<!\d)(?P<hour>[01]\d|2[0-3]){_MINUTE} ?(?:hours|hrs)", _clock),
    (rf"(?:(?<=at )|(?<=is )|(?<='s )){_HOUR}[ -]{_MINUTE}(?= ?(?:[.,;!]|$))", _clock),
    (rf"\b(?P<minute>half|quarter|\d\d?)(?: minutes)? (?:past|after) {_HOUR}\b{_AFTER}?", _clock),
    (rf"\b(?P<minute>quarter|\d\d?(?= minutes))(?: minutes)? (?P<to>to) {_HOUR}\b{_AFTER}?", _clock),
    # The first half of "7-9am" and of "三到五点".
    (
        rf"{_BEFORE}{_HOUR}(?= ?(?:[-~到至]|to|and|or) ?\d\d?(?::\d\d)? ?(?:[ap]m\b|o'clock|{_HOUR_MARK}))",
        _clock,
    ),
    (rf"{_BEFORE}{_HOUR}[:h]{_MINUTE}(?::\d\d)?(?!\d){_AFTER}?", _clock),
    (rf"{_BEFORE}{_HOUR}(?:[. -]{_MINUTE})?(?: o'clock)?{_AFTER}", _clock),
    (rf"{_BEFORE}{_HOUR} ?o'clock", _clock),
    (
        rf"{_BEFORE}(?<!第){_HOUR} ?(?:{_HOUR_MARK})"
        r"(?: ?(?P<minute>半|[13]刻|[0-5]?\d(?![\d°度%.]))|(?P<vague>多))?[钟整分]?",
        _clock,
    ),
    (r"(?:\b(?:at|by|until|till|is|around)|'s) (?P<word>noon|midday|midnight)", _noon),
)


def take_times(text: str) -> tuple[list[Figure], str]:
    """The times and dates, and the text with a mark in the place of each."""
    figures: list[Figure] = []
    for pattern, reading in _READINGS:
        figures += [figure for found in re.finditer(pattern, text) for figure in reading(found)]
        text = re.sub(pattern, " @ ", text)
    return figures, text
