"""A query completed with what the one before it said."""

from dataclasses import replace

from agent.language.clauses import Clause
from agent.language.lexicon import Tag, load_lexicon
from agent.language.query import Focus, Intent, Query
from agent.language.time_phrases import names_day, settle_time_words
from agent.language.tokens import CITY, tokenise

_RANKS_PLACES = {
    Focus.WARMEST: Focus.HOT,
    Focus.COLDEST: Focus.COLD,
    Focus.DRIEST: Focus.RAIN,
    Focus.WETTEST: Focus.RAIN,
}


def completed(query: Query, clause: Clause, previous: Query, is_same_message: bool) -> Query:
    """For a clause that is a question by itself, such as "will it be windy?"."""
    stays_on_weather = query.intent is previous.intent is Intent.WEATHER
    continues = stays_on_weather or is_same_message or clause.has(Tag.THERE, Tag.FOLLOW)
    if not query.places and not query.origin and not clause.has(Tag.HERE):
        if continues or query.focus is Focus.DIFFERENCE:
            query = replace(query, places=previous.places)
    if stays_on_weather and not query.standing and not previous.standing:
        looks_ahead = clause.has(Tag.WHICH_DAY) or query.focus in (Focus.VERSUS_YESTERDAY, Focus.OUTLOOK)
        if query.when == clause.when and not (looks_ahead and not query.when):
            query = replace(query, when=_when(clause, previous))
    return query


def continued(clause: Clause, places: tuple[str, ...], previous: Query, awaiting_place: bool) -> Query | None:
    """For a clause that only changes the place or the time, such as "and tomorrow?"."""
    is_place = bool(places) or clause.has(Tag.HERE)
    if clause.strays or not (is_place or clause.times) or clause.has(Tag.OUTING, Tag.NEED, Tag.REMARK):
        return None
    if awaiting_place and places:
        return replace(
            previous, places=places, when=previous.when if previous.standing else _when(clause, previous)
        )
    is_marked = clause.has(Tag.FOLLOW)
    if not is_marked and (clause.has(Tag.WHEN, Tag.ERRAND) or not (places or clause.when)):
        return None
    if not is_marked and clause.has(Tag.PERSON, Tag.COURTESY) and not (places or clause.has(Tag.TELL)):
        return None
    for place in clause.places:
        is_likely = is_marked or place.is_introduced or place.looks_like_name
        if not (
            is_likely
            if place.population
            else place.looks_like_name and is_likely and (place.is_introduced or place.typed[0] > "z")
        ):
            if (place.population or 0) < CITY / 10:
                return None
    focus = previous.focus
    if len(places) == 1 and len(previous.places) > 1:
        focus = _RANKS_PLACES.get(focus, focus)
    when = _when(clause, replace(previous, when=None) if previous.standing else previous)
    origin = previous.origin if when else None
    return replace(
        previous,
        places=places if is_place else previous.places,
        when=when,
        focus=focus,
        origin=origin,
        standing=None,
    )


def _when(clause: Clause, previous: Query) -> str | None:
    """ "And in the evening?" keeps the day."""
    if not clause.times:
        return previous.when
    if not clause.when or not previous.when:
        return clause.when
    if any(mention.has_day or mention.has_amount for mention in clause.mentions):
        return clause.when
    earlier = settle_time_words(tokenise(previous.when, load_lexicon()))
    days = [
        token.typed
        for token in earlier
        if names_day(token) or (token.when or {}).get("unit") in ("day", "week")
    ]
    return " ".join([*days, clause.when])
