"""Which numbers and small words are times, judging by their neighbours and the last question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agent.domain.when import When
from agent.reading.lexicon import Tag
from agent.reading.patterns import Slots
from agent.reading.tokens import NOTHING, Token


def settle_time_words(tokens: Sequence[Token], earlier: When | None = None) -> list[Token]:
    """Bare numbers become hours or days beside a time; "after" with no time beside it is a plain word."""
    settled = list(tokens)
    for order in (range(len(tokens)), reversed(range(len(tokens)))):
        for index in order:
            if settled[index].has(Tag.NUMBER) and (
                when := _closes_hours(settled, index)
                or _number_as_time(settled, index)
                or _opens_hours(settled, index, earlier)
                or _number_in_place_of(earlier, settled, index)
            ):
                settled[index] = replace(settled[index], tags=frozenset(), when=when)
    for index, token in enumerate(settled):
        if token.when is not None and not _has_its_company(settled, index, token.when, earlier):
            settled[index] = replace(token, when=None)
        elif token.when is not None and "needs" in token.when:
            settled[index] = replace(token, cue=None)
    return settled


def as_clock(token: Token) -> dict[str, Any] | None:
    """The fields of a number such as 7 or 6.30, if it is taken for a time of day."""
    if token.number is None or not token.has(Tag.NUMBER) or not 0 <= token.number <= 24:
        return None
    hour, minute = divmod(token.number * 100, 100)
    has_minutes = token.number.as_tuple().exponent == -2 and minute < 60
    return {"hour": int(hour), "minute": int(minute)} if has_minutes or not minute else None


def _has_its_company(tokens: Sequence[Token], index: int, when: Slots, earlier: When | None) -> bool:
    token, needs = tokens[index], when.get("needs")
    if when.keys() == {"day"} and token.typed.isalpha() and token.typed.isascii():
        needs = "either"  # "first" and "second" are seldom dates
    if needs is None or needs == "nothing":
        return needs is None or len(tokens) == 1
    if needs == "clock":  # "no, pm"
        is_last = all(one.has(Tag.STOP, Tag.MARK, Tag.COURTESY) for one in tokens[index + 1 :])
        return is_last and earlier is not None and earlier.has_clock
    if needs == "capital":  # "May" is a month where "may" is a verb
        is_noun = index > 0 and (token.typed.istitle() or tokens[index - 1].has(Tag.ARTICLE, Tag.USUALLY))
        return is_noun or len(tokens) == 1
    if needs == "weekday":  # "sun" is a day among days, or after one that was as short
        follows_its_like = (
            earlier is not None
            and any(phrase.weekday for phrase in earlier.phrases)
            and len(earlier.day_words) == len(token.typed)
            and not (index and tokens[index - 1].has(Tag.ARTICLE, Tag.FILLER))
        )
        return follows_its_like or any(
            "weekday" in (other.when or ()) and other is not token for other in tokens
        )
    before, after = tokens[max(index - 1, 0) : index], tokens[index + 1 : index + 3]
    after = after if after and after[0].has(Tag.BRIDGE, Tag.TO) else after[:1]
    beside = {"before": before, "after": after}.get(str(needs), [*before, *after])
    return any(other.when is not None and other.when.get("needs") in (None, "weekday") for other in beside)


def _number_as_time(tokens: Sequence[Token], index: int) -> Slots | None:
    number = tokens[index].number
    if number is None or number != int(number) or number > 31:
        return None
    for step in (1, -1):
        near, far = (
            tokens[at] if 0 <= at < len(tokens) else NOTHING for at in (index + step, index + 2 * step)
        )
        if near.has(Tag.TO, Tag.AND, Tag.OR) and far.when:
            if "day" in far.when and number:
                return {"day": int(number)}
            if "hour" in far.when and number <= 24:
                return {"hour": int(number)}
        if step > 0 and near.has(Tag.PAUSE) and (far.when or {}).get("day") in (number + 1, number + 2):
            return {"day": int(number)}  # "20, 21 and 22 January"
        opener = tokens[index - 1] if index else NOTHING
        if opener.has(Tag.BETWEEN) and near.has(Tag.AND) and far.has(Tag.NUMBER) and number <= 12:
            return {"hour": int(number)}  # "between 2 and 6"
        beside = far if near.has(Tag.BRIDGE) else near
        if step > 0 and near.has(Tag.ZONE) and number <= 12 and tokens[index].typed.isdigit():
            return {"hour": int(number)}  # "8 eastern"
        follows_edge = step < 0 and (near.when or {}).get("needs") == "after"  # "until 6"
        if (follows_edge or "part" in (beside.when or ())) and number <= 12 and tokens[index].typed.isascii():
            return {"hour": int(number)}
    return None


def _closes_hours(tokens: Sequence[Token], index: int) -> Slots | None:
    follows_an_hour = index > 1 and tokens[index - 1].has(Tag.TO) and "hour" in (tokens[index - 2].when or ())
    return as_clock(tokens[index]) if follows_an_hour else None


def _opens_hours(tokens: Sequence[Token], index: int, earlier: When | None) -> Slots | None:
    """The 2 of "Saturday 2-4" and of "from 2 to 4", unless they count something else."""
    before, _, link, end, after = (
        tokens[at] if 0 <= at < len(tokens) else NOTHING for at in range(index - 1, index + 4)
    )
    clock = as_clock(tokens[index])
    if not (clock and link.has(Tag.TO) and as_clock(end)) or after.is_name or after.value:
        return None
    is_by_a_day = any(
        {"days", "weekday"} & {*(one.when or ())} or one.has(Tag.WEEKDAYS) for one in (before, after)
    )
    is_dated = any("month" in (one.when or ()) for one in tokens) or (
        earlier is not None and not earlier.has_clock and any(one.day or one.month for one in earlier.phrases)
    )
    are_like_hours = (earlier and earlier.has_clock) or max(tokens[index].number or 0, end.number or 0) < 13
    is_clock = is_by_a_day or (before.has(Tag.FROM) and are_like_hours)
    return clock if is_clock and not is_dated else None


def _number_in_place_of(earlier: When | None, tokens: Sequence[Token], index: int) -> Slots | None:
    """The 7 of "what about 7?" is an hour after a question with one, and a day after a date."""
    number, others = tokens[index].number, [*tokens[:index], *tokens[index + 1 :]]
    if not (earlier and earlier.phrases and number and number == int(number)):
        return None
    small = (Tag.FOLLOW, Tag.PARTICLE, Tag.STOP, Tag.SELF)
    if not (any(word.has(Tag.FOLLOW) for word in others) and all(word.has(*small) for word in others)):
        return None
    said = earlier.phrases[0]
    if said.hour is not None:
        return {"hour": int(number)} if number <= 24 else None
    return {"day": int(number)} if said.day and not said.feast and number <= 31 else None
