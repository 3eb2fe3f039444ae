"""What about the weather an inquiry asks."""

from collections.abc import Sequence

from agent.domain.question import Focus, Intent, Limit
from agent.domain.weather.wind import WindUnit
from agent.domain.when import When
from agent.reading.clauses import Excerpt, Inquiry
from agent.reading.lexicon import Tag
from agent.reading.patterns import Slots
from agent.reading.tokens import PERSONS

# When an inquiry has several cues, the first of these decides.
_DECISIVE = (
    *(
        Focus.CYCLONE,
        Focus.TORNADO,
        Focus.FLOOD,
        Focus.BLIZZARD,
        Focus.FREEZING_RAIN,
        Focus.HAIL,
        Focus.DANGER,
    ),
    *(Focus.SUNRISE, Focus.SUNSET, Focus.MOON, Focus.LAUNDRY, Focus.UMBRELLA, Focus.SUNSCREEN, Focus.COAT),
    *(
        Focus.BEST_WINDOW,
        Focus.WARMEST,
        Focus.COLDEST,
        Focus.DRIEST,
        Focus.WETTEST,
        Focus.WINDIEST,
        Focus.CALMEST,
        Focus.HOURLY,
        Focus.NEXT_DRY,
    ),
    *(Focus.POLLEN, Focus.AIR, Focus.UV, Focus.FROST, Focus.SNOW_DEPTH),
)
_RANKED = {
    Focus.HOT: Focus.WARMEST,
    Focus.TEMPERATURE: Focus.WARMEST,
    Focus.COLD: Focus.COLDEST,
    Focus.RAIN: Focus.WETTEST,
    Focus.WIND: Focus.WINDIEST,
}
_OPPOSITES = ((Focus.WARMEST, Focus.COLDEST), (Focus.WETTEST, Focus.DRIEST), (Focus.WINDIEST, Focus.CALMEST))
_OPPOSITE = {one: other for pair in _OPPOSITES for one, other in (pair, pair[::-1])}
# What a ranking of places asks about any one of them.
UNRANKED = {
    Focus.WARMEST: Focus.HOT,
    Focus.COLDEST: Focus.COLD,
    Focus.DRIEST: Focus.RAIN,
    Focus.WETTEST: Focus.RAIN,
    Focus.WINDIEST: Focus.WIND,
    Focus.CALMEST: Focus.WIND,
}
_NEXT = {
    Focus.HOT: Focus.NEXT_WARM,
    Focus.COLD: Focus.NEXT_COLD,
    Focus.FROST: Focus.NEXT_FROST,
    Focus.SNOW: Focus.NEXT_SNOW,
    Focus.SUN: Focus.NEXT_SUN,
    Focus.RAIN: Focus.RAIN_START,
}
_LAST = {Focus.RAIN: Focus.LAST_RAIN, Focus.SNOW: Focus.LAST_SNOW, Focus.FROST: Focus.LAST_FROST}
_MEASURED_IN: dict[str, Focus] = {
    **dict.fromkeys(("", "c", "f"), Focus.TEMPERATURE),
    **dict.fromkeys(WindUnit, Focus.WIND),
}
_WARMTH = {Focus.HOT, Focus.COLD, Focus.TEMPERATURE}
_ANSWERED_BY = {Focus.UMBRELLA: {Focus.RAIN}, Focus.COAT: _WARMTH, Focus.SUNSCREEN: {Focus.UV, Focus.SUN}}


def intent_of(inquiry: Inquiry, whens: Sequence[When]) -> Intent:
    core = inquiry.core
    intents = {cue.cue[0] for cue in core.weather_cues if cue.cue}
    if core.has(Tag.EVERYONE) and not inquiry.whole.places and inquiry.whole.strays < 2:
        return Intent.EVERYONE
    if named := [
        one for one in (Intent.CERTAINTY, Intent.WARNINGS, Intent.USUAL, Intent.SEA) if one in intents
    ]:
        return named[0]
    phrases = [phrase for when in whens for phrase in when.phrases]
    is_a_month = bool(phrases) and all(
        one.month and not (one.day or one.nth or one.looks_back or one.year) for one in phrases
    )
    is_near = any(
        one.days is not None
        or one.weekday
        or one.weeks is not None
        or one.span == "weekend"
        or (one.day and not one.month)
        for one in phrases
    )
    is_gone = core.is_past or any(one.looks_back and one.is_relative for one in phrases)
    return (
        Intent.USUAL if is_a_month or (core.has(Tag.USUALLY) and not (is_near or is_gone)) else Intent.WEATHER
    )


def focus_of(inquiry: Inquiry, are_several: bool, is_dated: bool) -> Focus:
    """`are_several` places or days, which can be ranked."""
    core = inquiry.core
    if not (core.weather_cues or core.mentions or core.strays) and len(core.words) <= 2:
        core = inquiry.whole  # "it won't rain, will it?"
    if Focus.VERSUS_USUAL in core.focuses(Intent.USUAL):
        return Focus.VERSUS_USUAL
    focuses: list[Focus] = [
        focus
        for focus in (*core.focuses(Intent.WEATHER), *core.focuses(Intent.SEA))
        if focus is not Focus.GENERAL
    ]
    if not focuses and (limit := limit_in(inquiry)):
        return _MEASURED_IN.get(limit.unit, Focus.GENERAL)
    row = core.row  # "when he arrives" asks nothing
    is_when = any(row[at].has(Tag.WHEN) and not row[at + 1].has(*PERSONS) for at in core.indexes)
    asks_when = core.has(Tag.WHICH_DAY) or (core.has(Tag.WHEN) and (is_when or row.is_unspaced))
    if len(focuses) == 1 and not is_dated:
        if core.has(Tag.LAST_TIME) or (asks_when and core.has(Tag.PAST)):
            return _LAST.get(focuses[0], focuses[0])
        if (
            (asks_when or core.has(Tag.NEXT_TIME))
            and not core.has(Tag.CEASE, Tag.COMPARE, Tag.LESS)
            and focuses[0] in _NEXT
        ):
            return _NEXT[focuses[0]]
    if decisive := next((focus for focus in _DECISIVE if focus in focuses), None):
        return decisive
    seeks_time = (
        (asks_when or not (focuses or are_several)) if core.has(Tag.OUTING) else (asks_when and not focuses)
    )
    if core.has(Tag.SUITS) and seeks_time:
        return Focus.BEST_WINDOW
    return _refined(focuses, core, are_several)


def _refined(said: Sequence[Focus], core: Excerpt, are_several: bool) -> Focus:
    focuses = list(said)
    if len(focuses) > 1 and _WARMTH.issuperset(focuses):
        focuses = [focus for focus in focuses if focus is not Focus.TEMPERATURE]
        focuses = focuses if len(focuses) == 1 else [Focus.TEMPERATURE]
    elif len(focuses) > 1:
        focuses = [focus for focus in focuses if focus is not Focus.OUTLOOK]
    focus = focuses[0] if len(focuses) == 1 else Focus.GENERAL
    if focus is Focus.RAIN and core.has(Tag.CEASE):
        return Focus.RAIN_STOP
    if focus is Focus.RAIN and core.has(Tag.WHEN):
        return Focus.RAIN_START
    is_less = core.has(Tag.LESS)
    is_ranking = (are_several and core.has(Tag.COMPARE, Tag.THAN, Tag.THAN_AFTER, Tag.LESS)) or (
        core.has(Tag.WHICH_DAY) and (is_less or focus in (*_WARMTH, Focus.WIND))
    )
    if not is_ranking:
        return focus
    return _OPPOSITE.get(ranked(focus), focus) if is_less else ranked(focus)


def figure_of(limit: Slots) -> float:
    return float(limit["amount"]) * float(limit.get("sign", 1))


def limit_in(inquiry: Inquiry) -> Limit | None:
    """As in "will it drop below 10?"."""
    limits = [one for one in inquiry.core.values("side") if "amount" in one]
    if len(limits) != 1:
        return None
    (said,) = limits
    return Limit(figure_of(said), str(said.get("unit", "")), is_below=said["side"] == "below")


def ranked(focus: Focus) -> Focus:
    """What it asks of several places or days that are compared."""
    return _RANKED.get(focus, focus)


def covering(one: Focus, other: Focus) -> Focus | None:
    """The focus whose answer answers both, as that about an umbrella does for rain."""
    for first, second in ((one, other), (other, one)):
        if second in (first, Focus.GENERAL) or second in _ANSWERED_BY.get(first, ()):
            return first
    return Focus.TEMPERATURE if {one, other} <= _WARMTH else None
