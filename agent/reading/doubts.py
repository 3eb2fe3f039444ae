"""Signs that a reading has missed something, although no other reading competes with it."""

from collections.abc import Iterator

from agent.domain.question import Intent
from agent.reading.interpretation import Interpretation
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.row import Row
from agent.reading.tokens import CITY


def signs_of_doubt(part: Interpretation) -> Iterator[str]:
    """The ranker has learnt how much each counts."""
    inquiry, situation, selection = part.source.inquiry, part.source.situation, part.selection
    whole, chosen = inquiry.whole, selection.mentions
    passed = [one for one in part.source.listings if one not in (*selection.places, *selection.times)]
    towns = [one for one in chosen if one.kind is MentionKind.PLACE]
    has_place = any(one.is_named or one.kind is MentionKind.HERE for one in chosen)
    has_day = any(one.when and (one.when.has_day or one.when.is_present) for one in chosen)
    phrases = [phrase for one in chosen if one.when for phrase in one.when.phrases]
    rare = sum(word.is_name and not word.has(Tag.EVERYDAY) for word in whole.words)
    kind = "time" if part.question and part.question.intent is Intent.TIME else "weather"
    yield f"{kind}, place:{has_place}, day:{has_day}, follows:{situation.previous is not None}"
    yield f"rare words:{min(rare, 3)}, place:{has_place}"
    yield f"strays:{min(int(inquiry.core.strays), 3)}, day:{has_day}"
    yield f"clauses:{min(len(inquiry.clauses), 4)}"
    yield f"times:{min(len(selection.times), 3)}, phrases:{min(len(phrases), 3)}"
    signs = {
        "town passed over": any(not one.is_time and one.mentions[0].is_named for one in passed),
        "day passed over": any(one.is_time and one.has_day for one in passed),
        "town in other words": not has_place and any(one.population for one in situation.long_shots),
        "number left": inquiry.core.has_spare_number,
        "amount": any(one.has_amount for one in phrases),
        "counted from the last": any(one.shift or one.near_weekday for one in phrases),
        "open end": any(one.edge for one in phrases),
        "small town": any((one.population or 0) < CITY for one in towns),
        "unknown town": any(one.population is None for one in towns),
        "uncertain town": any(one.chance < 0.75 for one in towns),
        "everyday town": any(whole.row[one.first].has(Tag.EVERYDAY) for one in towns),
        "region": any(one.is_region for one in towns),
        "someone unplaced": not has_place and whole.has(Tag.KIN, Tag.OTHER),
        "the one": whole.has(Tag.THE_ONE),
    }
    yield from (name for name, holds in signs.items() if holds)


def is_always_a_guess(part: Interpretation) -> bool:
    """Whatever the ranker has learnt: these look like many messages that are right, but often are not."""
    row, is_first = part.source.inquiry.whole.row, part.source.situation.previous is None
    towns = [one for one in part.selection.mentions if one.kind is MentionKind.PLACE]
    is_the_other = any(row[one.first - 1].has(Tag.THE_ONE) and "," not in (one.name or "") for one in towns)
    return (
        (is_first and is_the_other)
        or any(_may_be_a_word(row, one) for one in towns)
        or _is_only_told_of(part)
    )


def _may_be_a_word(row: Row, town: Mention) -> bool:
    is_short = len(town.typed) <= 3 and town.typed.isascii() and not town.typed.isupper()
    has_no_capital = town.typed.islower() and town.first == town.last and row[town.first].has(Tag.EVERYDAY)
    is_unmarked = has_no_capital and not row.before(town.first).has(Tag.AT)
    return (is_short and (town.population or 0) < CITY) or (is_unmarked and (town.population or 0) < 2 * CITY)


def _is_only_told_of(part: Interpretation) -> bool:
    """As in "my brother is in Lima, will it be cold on Friday?", where nothing points at him or at Lima."""
    is_weather = part.question is not None and part.question.intent is not Intent.TIME
    return is_weather and any(
        one.evidence.weights.keys() == {"prior", "someone_elses"} for one in part.selection.places
    )
