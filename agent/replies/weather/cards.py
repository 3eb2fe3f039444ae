"""A turn's weather facts as cards: one for each question, and one for a comparison."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence

from agent.chat import Card
from agent.domain.period import Grain
from agent.domain.question import Focus
from agent.domain.weather.facts import ABOUT_AIR, WeatherFacts
from agent.domain.weather.ranking import RANKED_AS
from agent.domain.weather.spans import NEXT_TIME, RANKING, WEEK
from agent.languages.locale import Locale
from agent.replies.weather import comparisons, gauges, layout, outdoors, overview, wet
from agent.replies.weather.air import air_card
from agent.replies.weather.dangers import DISASTERS, danger_first, disaster
from agent.replies.weather.limits import against_limit
from agent.replies.weather.moon import moon_card
from agent.replies.weather.next_time import next_time
from agent.replies.weather.official import with_official
from agent.replies.weather.sentences import Opening
from agent.replies.weather.sun import sun_card

# Any other focus gets the general description.
_ANSWERS: Mapping[Focus, Callable[[WeatherFacts, Locale], Opening]] = {
    Focus.RAIN: wet.rain,
    Focus.SNOW: wet.snow,
    Focus.UMBRELLA: wet.umbrella,
    Focus.RAIN_START: wet.rain_start,
    Focus.RAIN_STOP: wet.rain_stop,
    Focus.STORM: overview.storm,
    Focus.FOG: overview.fog,
    Focus.SUN: overview.sun,
    Focus.CLOUD: overview.cloud,
    Focus.WIND: overview.wind,
    Focus.HUMIDITY: overview.humidity,
    Focus.TEMPERATURE: overview.temperature,
    Focus.HOT: overview.hot,
    Focus.COLD: overview.cold,
    Focus.SNOW_DEPTH: gauges.snow_depth,
    Focus.VISIBILITY: gauges.visibility,
    Focus.PRESSURE: gauges.pressure,
    Focus.UV: outdoors.uv,
    Focus.COAT: outdoors.coat,
    Focus.FROST: outdoors.frost,
    Focus.SUNSCREEN: outdoors.sunscreen,
    Focus.LAUNDRY: outdoors.laundry,
    Focus.BEST_WINDOW: outdoors.best_window,
    Focus.VERSUS_YESTERDAY: comparisons.versus_day_before,
    **dict.fromkeys(RANKING, comparisons.extreme),
    **dict.fromkeys(NEXT_TIME, next_time),
    **dict.fromkeys(DISASTERS, disaster),
}
_OWN_CARDS = {Focus.SUNRISE: sun_card, Focus.SUNSET: sun_card, Focus.MOON: moon_card}


def weather_cards(facts: Sequence[WeatherFacts], locale: Locale) -> tuple[Card, ...]:
    questions = {(one.place, one.focus, _time_asked(one)): one for one in facts}
    groups: dict[Hashable, list[WeatherFacts]] = {}
    turns: Counter[Hashable] = Counter()
    for question, one in questions.items():
        key: Hashable = question
        if one.focus in RANKING:
            key = one.focus
        elif one.focus in RANKED_AS:
            # "Is it cold in A and B" compares places, but "today and tomorrow" is two questions.
            kind = one.focus, one.asked.grain, one.asked.part
            turns[kind, one.place] += 1
            key = kind, turns[kind, one.place]
        groups.setdefault(key, []).append(one)
    return tuple(dict.fromkeys(_group_card(group, locale) for group in groups.values()))


def _time_asked(facts: WeatherFacts) -> Hashable:
    """Two calls of one turn read the clock a moment apart."""
    return facts.asked.grain if facts.asked.grain is Grain.NOW else facts.asked


def _group_card(group: Sequence[WeatherFacts], locale: Locale) -> Card:
    card = comparisons.comparison_card(group, locale) if len(group) > 1 else _card(group[0], locale)
    return with_official(card, group, locale)


def _card(facts: WeatherFacts, locale: Locale) -> Card:
    if facts.air and facts.focus in ABOUT_AIR:
        return danger_first(air_card(facts, facts.air, locale), [facts], locale)
    if facts.focus in _OWN_CARDS:
        return danger_first(_OWN_CARDS[facts.focus](facts, locale), [facts], locale)
    opening = against_limit(facts, locale) or _ANSWERS.get(facts.focus, overview.general)(facts, locale)
    shown = opening.about or facts
    if facts.focus is Focus.HOURLY and facts.hours:
        details = layout.hour_rows(facts, locale)
    elif facts.focus in DISASTERS and len(facts.days) > (1 if facts.dangers else WEEK):
        details = []  # a row for each day would crowd out the hazards and warnings
    else:
        details = layout.details(shown, locale, opening.headline, terse=opening.describes)
    if facts.focus in NEXT_TIME:  # the days after the answer are no part of it
        first = facts.period.start.date()
        facts = facts.on(first, max(1, (shown.period.end.date() - first).days))
    lines = (*details, *opening.lines, *layout.caveats(shown if facts.focus in NEXT_TIME else facts, locale))
    card = layout.card(opening.headline, layout.title(shown, locale), lines, facts.forecast.credit, locale)
    return danger_first(card, [facts], locale)
