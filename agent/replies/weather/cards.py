"""A turn's weather facts as cards: one for each question, and one for a comparison."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace

from agent.chat import Card
from agent.language.query import Focus
from agent.replies.voice import Voice
from agent.replies.weather import comparisons, layout, outdoors, overview, wet
from agent.replies.weather.air import air_card
from agent.replies.weather.sentences import Answer
from agent.replies.weather.sun import sun_card
from agent.replies.weather.timing import when
from agent.weather.facts import WeatherFacts
from agent.weather.ranking import RANKED_AS
from agent.weather.spans import RANKING

# Any other focus gets the general description.
_ANSWERS: Mapping[Focus, Callable[[WeatherFacts, Voice], Answer]] = {
    Focus.RAIN: wet.rain,
    Focus.SNOW: wet.snow,
    Focus.UMBRELLA: wet.umbrella,
    Focus.RAIN_START: wet.rain_start,
    Focus.RAIN_STOP: wet.rain_stop,
    Focus.STORM: overview.storm,
    Focus.FOG: overview.fog,
    Focus.SUN: overview.sun,
    Focus.WIND: overview.wind,
    Focus.HUMIDITY: overview.humidity,
    Focus.TEMPERATURE: overview.temperature,
    Focus.HOT: overview.hot,
    Focus.COLD: overview.cold,
    Focus.UV: outdoors.uv,
    Focus.COAT: outdoors.coat,
    Focus.FROST: outdoors.frost,
    Focus.SUNSCREEN: outdoors.sunscreen,
    Focus.LAUNDRY: outdoors.laundry,
    Focus.BEST_WINDOW: outdoors.best_window,
    Focus.VERSUS_YESTERDAY: comparisons.versus_day_before,
    **dict.fromkeys(RANKING, comparisons.extreme),
}


def weather_cards(facts: Sequence[WeatherFacts], voice: Voice) -> tuple[Card, ...]:
    groups: dict[Hashable, dict[Hashable, WeatherFacts]] = {}
    for one in facts:
        question = (one.place.reference, one.focus, _time_asked(one))
        groups.setdefault(_comparison_of(one) or question, {}).setdefault(question, one)
    return tuple(dict.fromkeys(_group_card(list(group.values()), voice) for group in groups.values()))


def _comparison_of(facts: WeatherFacts) -> Hashable:
    """A ranking takes in any places and times; "is it cold in A and B" only the same time at each."""
    if facts.focus in RANKING:
        return facts.focus
    return (facts.focus, _time_asked(facts)) if facts.focus in RANKED_AS else None


def _time_asked(facts: WeatherFacts) -> str:
    """The same for "tomorrow" or "Saturday" wherever it is asked."""
    return when(replace(facts, period=facts.asked), Voice())


def _group_card(group: Sequence[WeatherFacts], voice: Voice) -> Card:
    return comparisons.comparison_card(group, voice) if len(group) > 1 else _card(group[0], voice)


def _card(facts: WeatherFacts, voice: Voice) -> Card:
    if facts.air:
        return air_card(facts, facts.air, voice)
    if facts.focus in (Focus.SUNRISE, Focus.SUNSET):
        return sun_card(facts, voice)
    answer = _ANSWERS.get(facts.focus, overview.general)(facts, voice)
    shown = answer.about or facts
    if facts.focus is Focus.HOURLY and facts.hours:
        details = layout.hour_rows(facts, voice)
    else:
        details = layout.details(shown, voice, terse=facts.focus not in _ANSWERS)
    lines = (*details, *answer.lines, *layout.caveats(facts, voice))
    return layout.card(answer.headline, layout.title(shown, voice), lines, voice)
