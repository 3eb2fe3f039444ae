"""The words of a message that say when, gathered into mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from agent.domain.period import PART_HOURS, DayPart
from agent.domain.when import DAY_FIELDS, TimePhrase, When
from agent.reading.counting import counted_from
from agent.reading.hours import half_of_the_day, names_day
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.patterns import Slots
from agent.reading.row import Row
from agent.reading.tokens import Token

_TIME_FIELDS = frozenset({"hour", "part"})
_UNITS = {
    "second": ("amount_seconds", 1),
    "minute": ("amount_seconds", 60),
    "hour": ("amount_seconds", 3600),
    "day": ("amount_days", 1),
    "week": ("amount_days", 7),
    "month": ("amount_months", 1),
    "year": ("amount_months", 12),
}
_AMOUNTS = frozenset(name for name, _ in _UNITS.values())
_FIELDS = frozenset(field.name for field in fields(TimePhrase))


@dataclass
class _Said:
    """One end of a period, while its words are being gathered."""

    first: int
    last: int
    fields: dict[str, Any] = field(default_factory=dict)


def find_times(
    row: Row, taken: set[int], earlier: When | None = None, day_first: bool = False
) -> list[Mention]:
    """`taken` are the tokens of places. "The day after" counts from the day before it, or from `earlier`."""
    mentions: list[Mention] = []
    for ends in _in_their_week(row, _periods(row, taken)):
        anchor = next((one.when for one in reversed(mentions) if one.when and _anchors(one.when)), earlier)
        if mentions and _is_next_leg(row, mentions[-1], ends[0]):
            weeks = anchor.phrases[-1].weeks if anchor else None
            ends[0].fields |= {"weeks": weeks} if weeks else {"same": True}
        month = (
            anchor.phrases[-1].month
            if mentions and anchor and anchor.phrases and anchor is not earlier
            else None
        )
        if (
            month
            and not (anchor and anchor.looks_back)
            and DAY_FIELDS & ends[0].fields.keys() == {"day"}
            and not any("month" in end.fields for end in ends)
        ):
            ends[0].fields["month"] = (
                month
                if ends[0].fields["day"] >= ((anchor and anchor.phrases[-1].day) or 0)
                else month % 12 + 1
            )
        first, last = ends[0].first, ends[-1].last
        if "hour" in ends[0].fields and not any({"clock", "part"} & end.fields.keys() for end in ends):
            ends[0].fields |= half_of_the_day(row, first, last, ends[0].fields["hour"], mentions[-1:])
        phrases = [phrase for end in ends for phrase in _phrases(end.fields, anchor, day_first)]
        timed = [row[index] for index in range(first, last + 1) if row[index].when is not None]
        words = row.typed(first, last)
        days = [token for token in timed if names_day(token) or "unit" in (token.when or ())]
        hours = [token for token in timed if token not in days]
        when = When(words, tuple(phrases), _span(row, days), _span(row, hours))
        mentions.append(Mention(MentionKind.TIME, first, last, words, when=when))
    undated = (
        index for index, token in enumerate(row.tokens) if token.has(Tag.UNDATED) and index not in taken
    )
    # Words that cannot be worked out are handed on as the period, so that the reply says so.
    mentions += [Mention(MentionKind.TIME, at, at, row[at].typed, when=When(row[at].typed)) for at in undated]
    return sorted(mentions, key=lambda mention: mention.first)


def _is_next_leg(row: Row, before: Mention, said: _Said) -> bool:
    """The Wednesday of "Rome next Monday, Bari on Wednesday" comes after that Monday."""
    earlier = before.when.phrases[-1] if before.when and before.when.phrases else TimePhrase()
    weekday = earlier.near_weekday or earlier.weekday
    is_later = (
        DAY_FIELDS & said.fields.keys() == {"weekday"}
        and weekday is not None
        and weekday < said.fields["weekday"]
    )
    is_plain = not any(token.has(Tag.PAST, Tag.NOT, Tag.OR) for token in row.tokens[: said.first])
    has_place = any(token.population for token in row.tokens[before.last : said.first])
    return (
        is_later
        and is_plain
        and (has_place or bool(earlier.weeks or earlier.near_weekday))
        and not earlier.looks_back
        and "tense" not in said.fields
    )


def _in_their_week(row: Row, periods: list[list[_Said]]) -> list[list[_Said]]:
    """The week of "Monday in Rome, Tuesday in Bari next week" belongs to its days."""
    ends = [end for period in periods for end in period]
    weeks = [end for end in ends if end.fields.keys() - {"is_listed"} == {"weeks"}]
    days = [end for end in ends if DAY_FIELDS & end.fields.keys() == {"weekday"}]
    if len(weeks) != 1 or not weeks[0].fields["weeks"] or not days or [weeks[0]] not in periods:
        return periods
    week = weeks[0]
    nearest = min(days, key=lambda day: abs(day.first - week.first))
    between = row.tokens[min(week.last, nearest.last) + 1 : max(week.first, nearest.first)]
    breaks = (Tag.AND, Tag.OR, Tag.NOT, Tag.REPAIR, Tag.OPENER, Tag.PAST, Tag.THAN, Tag.ASK)
    is_apart = week.first > nearest.first and any(word.has(Tag.PAUSE, Tag.STOP) for word in between)
    if (
        is_apart
        or any(word.has(*breaks) for word in between)
        or row.before(week.first).has(Tag.NOT)
        or row[nearest.first - 1].has(Tag.EVERY)
        or week.fields["weeks"] < 0 < len(between) - 3
    ):
        return periods
    for day in days:
        day.fields["weeks"] = week.fields["weeks"]
    return [period for period in periods if period != [week]]


def _span(row: Row, tokens: Sequence[Token]) -> str:
    return row.text[tokens[0].start : tokens[-1].end] if tokens else ""


def _anchors(when: When) -> bool:
    return any(phrase.has_day for phrase in when.phrases)


def _periods(row: Row, taken: set[int]) -> list[list[_Said]]:
    """Each with its one or two ends. Another begins where a word says again what the last already said."""
    periods: list[list[_Said]] = []
    for index, token in enumerate(row.tokens):
        if token.when is None or index in taken:
            continue
        said = _with_amount(token.when)
        current = periods[-1][-1] if periods else None
        between = row.tokens[current.last + 1 : index] if current else ()
        links = (Tag.BRIDGE, Tag.TO, Tag.AND, Tag.OR)
        # "The next three days, from tomorrow".
        is_start = (
            current
            and current.fields.get("reach") == "within"
            and row[index - 1].has(Tag.FROM)
            and len(between) < 6
        )
        ends_sentence = (
            current
            and row[index - 1].has(Tag.STOP)
            and row[index - 1].end < token.start
            and row[index].typed[0].isalpha()
        )
        if (
            not current
            or ends_sentence
            or not (is_start or (len(between) <= 3 and all(word.has(*links) for word in between)))
        ):
            periods.append([_Said(index, index)])
        elif not is_start:
            is_range = any(word.has(Tag.TO) for word in between) or current.fields.get("opens_range", False)
            is_listed = any(word.has(Tag.AND, Tag.OR) for word in between)
            if (
                said.get("edge") == "until"
                and said.get("needs") == "after"
                and not row[index - 1].has(Tag.PAUSE)
            ):
                current.fields["opens_range"], current.last = True, index  # "Monday until Friday"
                continue
            is_between = row.before(periods[-1][0].first).has(Tag.BETWEEN) or any(
                word.has(Tag.BETWEEN) and word.is_unspaced for word in row.tokens[index + 1 : index + 3]
            )
            is_range = is_range or (is_listed and (is_between or _adjoin(row, current.fields, index)))
            is_parted = any(word.has(Tag.PAUSE) for word in between) or row.breaks_before(index)
            if _begins_another(current.fields, said, is_range or is_listed, is_parted):
                is_moved = any(word.has(Tag.REPAIR) for word in row.tokens[max(current.first - 4, 0) : index])
                is_moved = is_moved and row.before(current.first).has(
                    Tag.FROM
                )  # "moved from Friday to Sunday"
                if is_range and not is_moved:
                    periods[-1].append(_Said(index, index))
                else:
                    periods.append([_Said(index, index, {"is_listed": bool(DAY_FIELDS & said.keys())})])
        current = periods[-1][-1]
        current.last = index
        current.fields.pop("part_is_implied", None)
        sums = {name: current.fields.get(name, 0) + said[name] for name in _AMOUNTS & said.keys()}
        current.fields |= said | sums
    return periods


def _adjoin(row: Row, current: dict[str, Any], index: int) -> bool:
    """Of "afternoon and evening" and "5 or 6", but not of "8 and 5pm", which are two times."""
    said: dict[str, Any] = {**(row[index].when or {})}
    said |= (row[index + 1].when or {}) if "hour" not in said else {}
    if DAY_FIELDS & said.keys() or ("hour" in current) != ("hour" in said):
        return False
    if "hour" in said:
        return bool(said["hour"] == current["hour"] + 1 and said.get("part") in (None, current.get("part")))
    is_a_choice = row[index - 1].has(Tag.OR) or any(token.has(Tag.COMPARE) for token in row.tokens)
    if "part" not in said or "part" not in current or is_a_choice:
        return False
    (start, end), (later, _) = (PART_HOURS[DayPart(one["part"])] for one in (current, said))
    return start < later <= end


def _with_amount(when: Slots) -> dict[str, Any]:
    said: dict[str, Any] = dict(when)
    if "unit" in said:
        name, size = _UNITS[said.pop("unit")]
        said[name] = (float(said.pop("count", 1)) + said.pop("extra", 0)) * size
    if "digits" in said:
        said["hour"], said["minute"] = divmod(said.pop("digits"), 100)
    if "minutes_to" in said:
        said["minute"] = -int(said.pop("minutes_to"))
    if "days" in said and "part" in said:
        said["part_is_implied"] = True
    return said


def _begins_another(current: dict[str, Any], said: dict[str, Any], is_linked: bool, is_parted: bool) -> bool:
    def both(kind: frozenset[str]) -> bool:
        return bool(kind & current.keys() and kind & said.keys())

    days = DAY_FIELDS | {"same"}
    is_these_days = said.get("reach") == "within" and said.get("apart") and days & current.keys()
    if is_these_days or ("same" in said and days & current.keys()):
        return True
    if "now" in current and not _AMOUNTS & said.keys() and "edge" not in said and (is_linked or is_parted):
        return True
    if is_linked and (both(days) or both(_TIME_FIELDS) or ("hour" in current and days & said.keys())):
        return True
    # "Saturday, 9 January" is one day, but "tomorrow, Saturday" or "last week, Friday" may be two.
    is_date = not {"day", "year"}.isdisjoint({*current, *said}) and "days" not in {*current, *said}
    if (
        is_parted
        and _AMOUNTS & current.keys()
        and (_AMOUNTS | DAY_FIELDS) & said.keys()
        and current.get("reach") != "ago"
    ):
        return True  # "the last three days, Sunday to Tuesday"
    if "amount_seconds" in current and "reach" not in current and DAY_FIELDS & said.keys():
        return True  # "for two hours on Saturday"
    if both(days) and (is_parted or "days" in {*current, *said}) and not is_date:
        return True
    repeated = {name for name in current.keys() & said.keys() if current[name] != said[name]}
    # Another part of the day may come after a word for "tomorrow morning", which gives it its day.
    replaceable = {"part"} if "part_is_implied" in current else set()
    return bool(repeated - _AMOUNTS - replaceable - {"edge", "reach", "needs"})


def _phrases(said: dict[str, Any], anchor: When | None, day_first: bool) -> Iterator[TimePhrase]:
    if said.get("order") == "local" and day_first and said["day"] <= 12:
        said = {**said, "day": said["month"], "month": said["day"]}
    if said.get("reach") == "ago" and "amount_days" in said and said["amount_days"] < 7:
        said = {name: value for name, value in said.items() if name != "weekday"}  # "Monday, two days ago"
    if said.get("is_listed") and "reach" not in said:  # "Friday, Saturday, both days"
        said = {name: value for name, value in said.items() if name not in _AMOUNTS}
    if DAY_FIELDS & said.keys():
        said = {**said, "now": False}
    phrase = TimePhrase(**{name: said[name] for name in _FIELDS & said.keys()})
    yield from counted_from(anchor, phrase) if "same" in said else [phrase]
    yield from _other_end(said, phrase)


def _other_end(said: dict[str, Any], phrase: TimePhrase) -> Iterator[TimePhrase]:
    """Of a range that one word says."""
    if "to_next_hour" in said:
        yield TimePhrase(hour=said["hour"] + 1, part=phrase.part)
    if "to_next_month" in said:
        yield TimePhrase(month=said["month"] + 1, tense=phrase.tense)
    if "to_month" in said:
        yield TimePhrase(month=said["to_month"], tense=phrase.tense, season=phrase.season)
    if "to_hour" in said:
        yield TimePhrase(hour=said["to_hour"], clock="24h")
    if "to_weekday" in said:
        yield TimePhrase(weekday=said["to_weekday"])
