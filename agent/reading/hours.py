"""What the rest of a message says about its hours: which half of the day, and which belong to a day."""

from collections.abc import Iterator, Sequence

from agent.domain.period import DayPart
from agent.domain.when import DAY_FIELDS, TimePhrase, When
from agent.reading.clauses import Inquiry
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention
from agent.reading.row import Row
from agent.reading.tokens import Token


def names_day(token: Token) -> bool:
    return not DAY_FIELDS.isdisjoint(token.when or ()) or "same" in (token.when or ())


def is_placed(when: When) -> bool:
    return any(phrase.has_day or phrase.has_time for phrase in when.phrases)


def _comes_round(row: Row, before: Mention, first: int, hour: int) -> bool:
    """The 6 of "out at 7 and back at 6" is in the evening."""
    earlier = before.when.phrases[-1] if before.when and before.when.phrases else TimePhrase()
    is_morning = earlier.clock != "pm" and earlier.part in (None, DayPart.MORNING)
    words = row.tokens[before.last + 1 : first + 4]
    is_apart = any(word.has(Tag.REPAIR, Tag.NOT, Tag.OR, Tag.MOVE) for word in row.tokens) or (
        earlier.has_day and any(map(names_day, words))
    )
    return is_morning and not is_apart and hour < (earlier.hour or 0) < 12 and (earlier.hour or 0) > 5


def half_of_the_day(row: Row, first: int, last: int, hour: int, before: Sequence[Mention]) -> dict[str, str]:
    """Dinner at 8 is in the evening, and milking at 5 in the morning. The nearest such word decides."""
    if any(_comes_round(row, one, first, hour) for one in before):
        return {"clock": "pm"}
    hints = [at for at, token in enumerate(row.tokens) if token.has(Tag.EARLY, Tag.LATE)]
    nearest = min(hints, key=lambda at: abs(at - first), default=None)
    if nearest is None or not 4 <= hour <= 11:
        return {}
    between = row.tokens[min(nearest, last) + 1 : max(nearest, first)]
    if any("hour" in (token.when or ()) for token in between):
        return {}
    return {"clock": "am" if row[nearest].has(Tag.EARLY) else "pm"}


def other_hours(inquiry: Inquiry, chosen: Sequence[Mention]) -> Iterator[Mention]:
    """Of the chosen day. The ranker knows days alone, and a dry 8:00 must not answer for a wet 21:00."""
    whole = inquiry.whole
    days = [one for one in whole.times if one.when and one.when.has_day and is_placed(one.when)]
    is_timed = any(phrase.has_time for one in chosen if one.when for phrase in one.when.phrases)
    if not is_timed or len(whole.places) > 1 or whole.has(Tag.REPAIR, Tag.NOT, Tag.NOT_AFTER, Tag.ABANDONED):
        return
    for one in whole.times:
        if one.when and one not in days and any(phrase.has_time for phrase in one.when.phrases):
            day = min(days, key=lambda day: (day.first > one.first, abs(day.first - one.first)), default=None)
            clause = inquiry.clause_of(one)
            if (day is None or day in chosen) and not (clause.is_past or clause.has(Tag.DAILY, Tag.EVERY)):
                yield one
