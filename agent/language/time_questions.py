"""Whether a clause asks for the time or the date, and between which clocks."""

from agent.folding import has_han
from agent.language.clauses import Clause
from agent.language.lexicon import Tag
from agent.language.query import Focus, Intent, Query
from agent.language.time_phrases import names_day
from agent.language.tokens import Token

OWN_CLOCK = "here"  # the origin of a conversion from the person's own time
_DECISIVE = (Focus.MEETING, Focus.DAYS_UNTIL, Focus.DIFFERENCE, Focus.GENERAL, Focus.WEEKDAY, Focus.DATE)


def time_query(clause: Clause, loosely: bool, follows_time: bool) -> Query | None:
    focus = _focus(clause)
    if focus is None or not _is_accounted_for(clause, focus, loosely):
        return None
    places = tuple(place.typed for place in clause.places)
    if focus is Focus.MEETING:
        is_meeting = len(places) > 1 or (len(places) == 1 and clause.places[0].population is not None)
        return Query(Intent.TIME, places, clause.when, focus) if is_meeting else None
    if focus is Focus.DAYS_UNTIL:
        when = clause.typed_time([word for word in clause.times if not _is_only(word, "edge", "days", "now")])
        return Query(Intent.TIME, places, when, focus) if when else None
    if focus in (Focus.DATE, Focus.WEEKDAY):
        return Query(Intent.TIME, places, _day_asked(clause), focus)
    if _clock(clause):
        return conversion(clause) if places else None
    if focus is Focus.DIFFERENCE:
        return Query(Intent.TIME, places, clause.when, focus) if places or follows_time else None
    # "What time tomorrow?" is about some event.
    is_now = all(mention.reach or not mention.has_day or mention.days == 0 for mention in clause.mentions)
    is_now = is_now and not any(
        mention.part or (mention.has_amount and not mention.reach) for mention in clause.mentions
    )
    when = clause.typed_time([word for word in clause.times if not _is_only(word, "now")])
    return Query(Intent.TIME, places, when) if is_now else None


def conversion(clause: Clause) -> Query:
    """English names the clock's place after the time, "3pm in Lima"; Chinese before it, 利马下午三点."""
    clock = _clock(clause) or clause.times[0]
    named = [(place.start, place.typed) for place in clause.places]
    anchors = sorted(named + [(word.start, OWN_CLOCK) for word in clause.words if word.has(Tag.HERE)])
    before = [name for start, name in anchors if start < clock.start]
    after = [name for start, name in anchors if start > clock.start]
    if has_han(clause.text):
        origin = before[-1] if before else after[0] if len(after) > 1 else OWN_CLOCK
    elif before and clause.places[0].start == clause.tokens[0].start:
        origin = before[0]
    else:
        origin = after[0] if after else before[-1] if len(before) > 1 else OWN_CLOCK
    when = clause.typed_time([word for word in clause.times if not _is_only(word, "now", "edge")])
    return Query(Intent.TIME, tuple(name for _, name in named if name != origin), when, origin=origin)


def _is_only(word: Token, *fields: str) -> bool:
    when = word.when or {}
    return set(when) <= set(fields) and not when.get("days")


def _clock(clause: Clause) -> Token | None:
    clocks = [word for word in clause.times if "hour" in (word.when or ())]
    noons = [word for word in clause.times if (word.when or {}).get("part") == "noon"]
    return next(iter(clocks + noons), None)


def _focus(clause: Clause) -> Focus | None:
    focuses = clause.focuses(Intent.TIME)
    names_zone = any(token.has(Tag.ZONE) for token in clause.tokens)
    if Focus.GENERAL in focuses and clause.has(Tag.THAN) and clause.places:
        return Focus.DIFFERENCE
    if Focus.GENERAL in focuses and not _clock(clause) and {Focus.DATE, Focus.WEEKDAY} & set(focuses):
        return (
            Focus.DATE
            if any(mention.has_day and mention.days != 0 for mention in clause.mentions)
            else Focus.GENERAL
        )
    if focuses:
        return next(focus for focus in _DECISIVE if focus in focuses)
    if _clock(clause) and (names_zone or len(clause.places) + clause.has(Tag.HERE) > 1):
        return Focus.GENERAL
    if names_zone and not clause.when:
        return Focus.DIFFERENCE if len(clause.places) > 1 and clause.has(Tag.TO) else Focus.GENERAL
    return _implied_date_question(clause)


def _implied_date_question(clause: Clause) -> Focus | None:
    """ "When is Christmas?", "Is today Friday?" """
    days = [word for word in clause.times if names_day(word)]
    if not days or clause.has(Tag.FOLLOW, Tag.PERSON, Tag.AND, Tag.TO) or not clause.asks or _clock(clause):
        return None
    if clause.has(Tag.WHEN, Tag.WHICH_DAY):
        return Focus.DATE
    if len(days) == 2 and any(word.has(Tag.IS_IT, Tag.COPULA) for word in clause.words):
        return Focus.WEEKDAY if any(_is_only(word, "weekday") for word in days) else Focus.DATE
    return None


def _day_asked(clause: Clause) -> str | None:
    """In "Is the 5th a Friday?" the weekday is the person's guess, and in "Is today the 5th?" the date is."""
    relative = [word for word in clause.times if set(word.when or ()) == {"days"}]
    if relative and not any(mention.has_amount for mention in clause.mentions):
        return clause.typed_time(relative[:1])
    if any(mention.day or mention.feast for mention in clause.mentions):
        return clause.typed_time([word for word in clause.times if not _is_only(word, "weekday")])
    return clause.when


def _is_accounted_for(clause: Clause, focus: Focus, loosely: bool) -> bool:
    cues = clause.cues(Intent.TIME)
    is_strong = any(cue.has(Tag.STRONG) for cue in cues)
    says_now = any(mention.now for mention in clause.mentions)
    for place in clause.places:
        if place.population is None and not (
            is_strong and (place.is_introduced or says_now or focus is Focus.DIFFERENCE)
        ):
            return False
    is_located = any(place.population for place in clause.places)
    is_between_clocks = is_located and (len(clause.places) > 1 or focus in (Focus.DIFFERENCE, Focus.MEETING))
    if (
        clause.has(Tag.OUTING, Tag.ERRAND, Tag.NEED)
        and not (is_between_clocks and cues)
        and focus is not Focus.DAYS_UNTIL
    ):
        return False
    if not is_strong and cues and clause.has(Tag.REMARK) and not clause.asks:
        return False
    if not is_strong and not clause.asks and clause.has(Tag.PERSON):
        return False
    patience = (2 if loosely else 1) if is_strong and (is_between_clocks or (is_located and says_now)) else 0
    return clause.stray_words <= patience
