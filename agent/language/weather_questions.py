"""Whether a clause asks about the weather, and what about it."""

from math import ceil

from agent.language.clauses import Clause
from agent.language.lexicon import Tag
from agent.language.query import Focus, Intent, Query
from agent.language.time_phrases import read_mentions

# When a clause has several cues, the first of these decides.
_DECISIVE = (
    *(
        Focus.SUNRISE,
        Focus.SUNSET,
        Focus.LAUNDRY,
        Focus.UMBRELLA,
        Focus.SUNSCREEN,
        Focus.COAT,
        Focus.BEST_WINDOW,
    ),
    *(
        Focus.WARMEST,
        Focus.COLDEST,
        Focus.DRIEST,
        Focus.WETTEST,
        Focus.HOURLY,
        Focus.AIR,
        Focus.UV,
        Focus.FROST,
    ),
)
_RANKINGS = {
    Focus.HOT: Focus.WARMEST,
    Focus.TEMPERATURE: Focus.WARMEST,
    Focus.COLD: Focus.COLDEST,
    Focus.RAIN: Focus.WETTEST,
}
_WARMTH = {Focus.HOT, Focus.COLD, Focus.TEMPERATURE}
_GEAR = {Focus.UMBRELLA, Focus.COAT, Focus.SUNSCREEN, Focus.LAUNDRY}
# How many unknown words may be passed over, by (strong cue, loose reading).
_PATIENCE = {(True, False): 3, (False, False): 0, (True, True): 8, (False, True): 1}


def is_about_weather(clause: Clause) -> bool:
    if clause.cues(Intent.WEATHER):
        return True
    if clause.has(Tag.OUTING):
        is_terse = not clause.has(Tag.PERSON, Tag.IS_IT, Tag.WHEN, Tag.NEED) and clause.when is not None
        return clause.has(Tag.SUITS) or (is_terse and clause.asks)
    return clause.has(Tag.AMBIENT) and clause.asks and not clause.cues(Intent.TIME) and clause.has(Tag.ASK)


def is_weather_question(clause: Clause, loosely: bool) -> bool:
    cues = clause.cues(Intent.WEATHER)
    is_located = any(place.population for place in clause.places)
    is_strong = any(cue.has(Tag.STRONG) for cue in cues) or (
        bool(cues) and clause.asks and clause.has(Tag.AMBIENT, Tag.IS_IT)
    )
    is_dated_advice = (
        clause.has(Tag.NEED) and clause.when and _GEAR.intersection(clause.focuses(Intent.WEATHER))
    )
    is_strong = is_strong or bool(is_dated_advice)
    if not is_strong and not all(place.population or place.looks_like_name for place in clause.places):
        return False
    if not clause.asks:
        return _is_keyword_request(clause, is_strong, is_located)
    patience: float = _PATIENCE[is_strong, loosely]
    if not is_strong and cues and (clause.times or is_located):
        patience += 1
    elif not is_strong and (not cues or not clause.has(Tag.NEED)):
        patience = 0
    return clause.stray_words <= patience


def _is_keyword_request(clause: Clause, is_strong: bool, is_located: bool) -> bool:
    """True of "Oslo rain tomorrow", but not of a remark such as "it is cold today"."""
    topics = [cue for cue in clause.cues(Intent.WEATHER) if cue.has(Tag.TOPIC)]
    remarks = [cue for cue in clause.cues(Intent.WEATHER) if cue not in topics]
    if clause.has(Tag.REMARK) or clause.stray_words > (1 if topics and is_strong and clause.times else 0):
        return False
    if topics:
        return not remarks or bool(clause.places) or any(cue.has(Tag.STRONG) for cue in remarks)
    return is_located or (is_strong and bool(clause.places or clause.when))


def weather_query(clause: Clause) -> Query:
    focus, when, hours = weather_focus(clause), clause.when, None
    days = [word for word in clause.times if word.when and "days" in word.when]
    offsets = sorted(mention.days or 0 for word in days for mention in read_mentions([word]))
    if clause.has(Tag.THAN, Tag.COMPARE) and len(clause.places) < 2 and _is_day_on_day(clause, offsets):
        earlier = next(word for word in days if word.when and word.when["days"] == offsets[0])
        focus, when = (
            Focus.VERSUS_YESTERDAY,
            clause.typed_time([word for word in clause.times if word != earlier]),
        )
    elif focus is Focus.BEST_WINDOW:
        lengths = [word for word in clause.times if _is_length(word.when)]
        if lengths:
            hours = min(24, max(1, ceil(read_mentions(lengths)[0].amount_seconds / 3600)))
            when = clause.typed_time([word for word in clause.times if word not in lengths])
    return Query(Intent.WEATHER, when=when, focus=focus, hours=hours)


def _is_length(when: object) -> bool:
    return isinstance(when, dict) and when.get("unit") in ("hour", "minute") and "reach" not in when


def _is_day_on_day(clause: Clause, offsets: list[int]) -> bool:
    if offsets == [-1]:
        return clause.has(Tag.THAN) and len(clause.mentions) == 1 and clause.mentions[0].weekday is None
    return len(offsets) == 2 and offsets[1] - offsets[0] == 1


def weather_focus(clause: Clause) -> Focus:
    focuses = [focus for focus in clause.focuses(Intent.WEATHER) if focus is not Focus.GENERAL]
    if decisive := next((focus for focus in _DECISIVE if focus in focuses), None):
        return decisive
    asks_when = clause.has(Tag.WHEN, Tag.WHICH_DAY)
    if clause.has(Tag.SUITS) and (asks_when or clause.has(Tag.OUTING)) and (asks_when or not focuses):
        return Focus.BEST_WINDOW
    if len(focuses) > 1 and _WARMTH.issuperset(focuses):
        focuses = [focus for focus in focuses if focus is not Focus.TEMPERATURE]
        focuses = focuses if len(focuses) == 1 else [Focus.TEMPERATURE]
    elif len(focuses) > 1:
        focuses = [focus for focus in focuses if focus is not Focus.OUTLOOK]
    return _refined(focuses[0], clause) if len(focuses) == 1 else Focus.GENERAL


def _refined(focus: Focus, clause: Clause) -> Focus:
    if focus is Focus.RAIN and clause.has(Tag.CEASE):
        return Focus.RAIN_STOP
    if focus is Focus.RAIN and (clause.has(Tag.WHEN) or (clause.has(Tag.WHICH_DAY) and not clause.when)):
        return Focus.RAIN_START
    are_compared = len(clause.places) > 1 or len(clause.mentions) > 1
    if (are_compared and clause.has(Tag.COMPARE, Tag.THAN)) or (
        clause.has(Tag.WHICH_DAY) and focus in _WARMTH
    ):
        return _RANKINGS.get(focus, focus)
    return focus
