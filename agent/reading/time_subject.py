"""What speaks for and against an inquiry being about the time or the date."""

from itertools import pairwise

from agent.domain.question import Focus, Intent, Question
from agent.reading.clauses import MOST_STRAYS, Excerpt, Inquiry
from agent.reading.evidence import Evidence, weigh
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.tokens import CITY


def weigh_time(inquiry: Inquiry, previous: Question | None) -> Evidence:
    core, whole = inquiry.core, inquiry.whole
    cues, focuses = core.time_cues, core.focuses(Intent.TIME)
    is_strong = any(cue.has(Tag.STRONG) for cue in cues)
    phrases = [phrase for one in core.times if one.when for phrase in one.when.phrases]
    has_clock = any(one.when and one.when.has_clock for one in whole.times)
    clocks = [one for one in whole.places if one.population or not one.is_named]
    is_located = any(one.population for one in core.places)
    has_zone = any(_is_surely_a_zone(one) for one in whole.places)
    is_for_them = bool(cues) and whole.has(Tag.OTHER) and previous is not None and bool(previous.places)
    is_conversion = has_clock and (
        is_for_them or len(clocks) > 1 or has_zone or (bool(clocks) and bool(cues))
    )
    names_day = any(phrase.has_day and phrase.days != 0 for phrase in phrases)
    is_plain = not core.strays and not core.has(Tag.FILLER, Tag.ERRAND, Tag.OUTING, Tag.ASIDE, Tag.NEED)
    days = [phrase for phrase in phrases if phrase.has_day]
    asks_date = (
        is_plain and not cues and not has_clock and not core.has(Tag.FOLLOW, Tag.OR, Tag.AND, Tag.SELF)
    )
    is_general = set(focuses) <= {Focus.GENERAL}
    return weigh(
        "time",
        strong_cue=is_strong,
        weak_cue=bool(cues) and not is_strong,
        plain=is_plain and bool(cues) and not core.has(Tag.SELF, Tag.YOU, Tag.OTHER),
        asks=bool(inquiry.asking) or core.is_terse,
        told_to=core.has(Tag.TELL) and bool(cues),
        now=bool(cues) and any(phrase.now or phrase.days == 0 for phrase in phrases),
        located=bool(cues) and (is_located or (previous is not None and bool(clocks))),
        conversion=is_conversion,
        bare_conversion=is_conversion
        and not cues
        and not whole.has(Tag.AND, Tag.OR)
        and (has_zone or not _is_journey(whole))
        and (whole.is_terse or (core.asks and is_plain)),
        bare_zone=has_zone and whole.is_terse and not whole.times,
        journey=not has_zone and not is_strong and _is_journey(whole),
        two_sided=len(clocks) > 1 and bool(cues) and (not is_general or core.has(Tag.THAN)),
        dated=bool(days) and not is_general,
        when_is=asks_date
        and core.has(Tag.WHEN, Tag.WHICH_DAY)
        and any(phrase.days is None for phrase in days),
        is_today=asks_date
        and core.asks
        and len(days) > 1
        and not core.has(Tag.THAN)
        and (core.has(Tag.COPULA) or any(phrase.days == 0 for phrase in days)),
        events_time=is_general
        and bool(cues)
        and not is_conversion
        and (
            names_day
            or any(
                phrase.has_time or (phrase.has_amount and phrase.reach not in ("later", "ago"))
                for phrase in phrases
            )
        )
        and not is_strong,
        undated=any(one.when and not one.when.phrases for one in core.times),
        nothing_to_count=Focus.DAYS_UNTIL in focuses and not any(p.has_day and p.days != 0 for p in phrases),
        nobody_to_meet=bool({Focus.MEETING, Focus.WORKING_HOURS, Focus.DIFFERENCE} & {*focuses})
        and not (clocks or previous),
        doing=not is_conversion and len(clocks) < 2 and core.has(Tag.ERRAND, Tag.OUTING, Tag.ASIDE, Tag.NEED),
        somebodys=not is_strong
        and not is_conversion
        and not clocks
        and core.has(Tag.SELF, Tag.YOU, Tag.OTHER)
        and not core.has(Tag.TELL),
        veto=min(core.count(Tag.VETO), 2),
        usual=core.has(Tag.USUALLY),
        strays=0
        if is_conversion and cues
        else min(core.strays, 1 if is_strong and (is_located or bool(phrases)) else MOST_STRAYS),
        guessed_place=any(
            one.kind is MentionKind.PLACE
            and (one.population or 0) < CITY
            and not core.row.before(one.first).has(Tag.AT)
            for one in core.places
        ),
    )


def _is_surely_a_zone(place: Mention) -> bool:
    """ "Pacific" or "eat" alone may be anything; "Pacific time" and "PST" are not."""
    return place.is_zone and not (
        place.typed.isalpha() and place.typed.isascii() and not place.typed.isupper()
    )


def _is_journey(excerpt: Excerpt) -> bool:
    """As in "Oslo to Rome at 5pm"."""
    row, places = excerpt.row, excerpt.places
    if any(row.before(place.first).has(Tag.TOWARDS) for place in places):
        return True
    is_route = any(
        row[left.last + 1].has(Tag.TO) and right.first == left.last + 2 for left, right in pairwise(places)
    )
    return is_route and any(time.first > places[-1].last for time in excerpt.times)
