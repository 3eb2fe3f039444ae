"""Danger before all else on a card, and answers about the disasters that a forecast cannot rule out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from agent.chat import Card
from agent.domain.question import Focus
from agent.domain.weather import advice, codes, thresholds
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import DAY
from agent.domain.weather.hazards import Danger, Threat
from agent.domain.weather.hours import Hour, HourlySpell
from agent.languages.locale import Locale, Units, translatable
from agent.replies import units
from agent.replies.weather import layout, readings
from agent.replies.weather.air import air_credited
from agent.replies.weather.sentences import Opening, cannot_tell, sentences, stated
from agent.replies.weather.timing import hours_of, on_day, on_some_days, when, when_ahead

SIGN = "⚠️"
_MOST_IN_HEADLINE = 2
_MOST_TIMES = 2
_DOWNPOURS = (65, 82)  # weather codes
_ROOM = 870  # characters, so that a card can be a picture's caption

_NAMES = {  # by grade
    Threat.GUSTS: (
        translatable("severe gusts"), translatable("damaging gusts"), translatable("hurricane-force gusts"),
    ),
    Threat.GALE: (
        translatable("gales"), translatable("storm-force wind"), translatable("hurricane-force wind"),
    ),
    Threat.FREEZING_RAIN: (translatable("freezing rain"),),
    Threat.BLIZZARD: (translatable("wind-driven snow"),),
    Threat.SNOW: (translatable("very heavy snow"),),
    Threat.HAIL: (translatable("thunderstorms with heavy hail"),),
    Threat.THUNDER: (translatable("thunderstorms"),),
    Threat.HEAT: (translatable("dangerous heat"), translatable("extreme heat")),
    Threat.FELT_HEAT: (translatable("dangerous heat"),),
    Threat.COLD: (translatable("dangerous cold"),),
    Threat.FOG: (translatable("dense fog"),),
    Threat.AIR: (translatable("very unhealthy air"), translatable("hazardous air")),
}  # fmt: skip
_IN_A_DAY, _UP_TO = translatable("{figure} in 24 hours"), translatable("up to {figure}")
_FELT = translatable("feeling like {figure}")
_FIGURES: dict[Threat, tuple[str, Callable[[float, Locale], str]]] = {
    Threat.RAIN: (_IN_A_DAY, units.rainfall),
    Threat.SNOW: (_IN_A_DAY, units.snowfall),
    Threat.GUSTS: (_UP_TO, units.wind_speed),
    Threat.GALE: (_UP_TO, units.wind_speed),
    Threat.BLIZZARD: (translatable("wind up to {figure}"), units.wind_speed),
    Threat.HEAT: (_UP_TO, units.temperature),
    Threat.FELT_HEAT: (_FELT, units.temperature),
    Threat.COLD: (_FELT, units.temperature),
    Threat.FOG: (translatable("visibility down to {figure}"), units.distance),
    Threat.AIR: (translatable("US AQI up to {figure}"), lambda index, _: str(units.whole(index))),
    **dict.fromkeys(
        (Threat.FREEZING_RAIN, Threat.HAIL, Threat.THUNDER),
        (translatable("up to {figure} an hour"), units.rainfall),
    ),
}
_CANNOT_SAY = {
    Focus.CYCLONE: translatable("I cannot rule out a typhoon or hurricane: my forecast does not track them."),
    Focus.TORNADO: translatable("I cannot rule out a tornado: they are too small for a forecast to show."),
    Focus.FLOOD: translatable("I cannot rule out flooding: my forecast has no rivers, drains or tides."),
    Focus.HAIL: translatable("Hail is very local, and any thunderstorm can bring it."),
    Focus.BLIZZARD: translatable("I cannot rule out a blizzard: my forecast does not show blowing snow."),
    Focus.FREEZING_RAIN: translatable("Forecasts often miss freezing rain: a degree or two decides it."),
    Focus.DANGER: translatable("A forecast can miss sudden or local danger."),
}  # fmt: skip
DISASTERS = tuple(_CANNOT_SAY)
ABOUT_DANGER = (*DISASTERS, Focus.STORM)  # their answers always say what is known of official warnings
_SEEN_AS = {
    Focus.HAIL: (Threat.HAIL, translatable("The forecast shows no hail {when}, but that is no all-clear.")),
    Focus.FREEZING_RAIN: (
        Threat.FREEZING_RAIN,
        translatable("The forecast shows no freezing rain {when}, but that is no all-clear."),
    ),
}


class _Occurrence(NamedTuple):
    """Where and when a hazard is, in words."""

    place: str | None
    times: str
    later: str | None


def danger_first(card: Card, group: Sequence[WeatherFacts], locale: Locale) -> Card:
    """The card led by its hazards, with its answer moved under the title.

    Every weather card passes through here.
    """
    found = sorted(
        ((danger, facts) for facts in group for danger in facts.dangers), key=lambda pair: -pair[0].grade
    )
    if not found:
        return card
    is_one_place = len({facts.place for facts in group}) == 1
    at_once: dict[_Occurrence, list[Danger]] = {}
    for danger, facts in found:
        at_once.setdefault(_occurrence(danger, facts, locale, is_one_place), []).append(danger)
    told = [_told(dangers, occurrence, locale) for occurrence, dangers in at_once.items()]
    while len(told) > _MOST_IN_HEADLINE and len(card.text) + len(" ".join(told)) > _ROOM:
        told.pop()
    first, rest = told[:_MOST_IN_HEADLINE], told[_MOST_IN_HEADLINE:]
    more = [f"{SIGN} {sentences(locale, *rest)}"] if rest else []
    headline, lines = f"{SIGN} {sentences(locale, *first)}", (*more, card.headline, *card.lines)
    return dangers_credited(replace(card, headline=headline, lines=lines), group, locale)


def dangers_credited(card: Card, group: Sequence[WeatherFacts], locale: Locale) -> Card:
    """The card with the credit of its hazards, which can come from another source than the rest."""
    for facts in group:
        for danger in facts.dangers:
            if danger.threat is Threat.AIR and facts.air:
                source = air_credited(layout.card("", "", (), facts.air.credit, locale), locale)
            else:
                source = layout.card("", "", (), facts.forecast.credit, locale)
            card = layout.also_credited(card, source)
    return card


def danger_line(facts: WeatherFacts, locale: Locale) -> str | None:
    """Each hazard with its figure but not its hours, for a list of places."""
    return f"{SIGN} {locale.tidy(_listed(facts.dangers, locale))}" if facts.dangers else None


def disaster(facts: WeatherFacts, locale: Locale) -> Opening:
    """What the forecast shows about a disaster, and what it cannot know. Never an all-clear."""
    time, limit = when_ahead(facts, locale), locale.say(_CANNOT_SAY[facts.focus])
    official = locale.say("Follow the official warnings.")
    figures = locale.clauses(*_signs(facts, locale))
    if not figures:
        return Opening(cannot_tell(locale, when(facts, locale)), lines=(limit, official))
    shown = locale.say("The forecast {when} has {figures}.", when=time, figures=figures)
    hazards = [_name(danger, locale) for danger in facts.dangers]
    if facts.focus is Focus.DANGER and (hazards := hazards or _lesser_hazards(facts, locale)):
        listed = locale.together(dict.fromkeys(hazards))  # the calm readings beside a fog would reassure
        shown = locale.say("Take care {when}: the forecast has {hazards}.", when=time, hazards=listed)
    unseen = None
    if facts.focus in _SEEN_AS:
        threat, message = _SEEN_AS[facts.focus]
        could_show = all(hour.tells_kind for hour in facts.ahead)
        if could_show and all(danger.threat is not threat for danger in facts.dangers):
            unseen = locale.say(message, when=time)
    elif not (hazards or (facts.official and facts.official.warnings)):
        unseen = locale.say("The forecast shows nothing extreme {when}, but that is no all-clear.", when=time)
    if unseen:
        return Opening(sentences(locale, unseen, limit), lines=(shown, official))
    return Opening(sentences(locale, shown, limit), lines=(official,))


def _lesser_hazards(facts: WeatherFacts, locale: Locale) -> list[str]:
    """What leads no card, but matters to someone who asks whether it is safe."""
    summary, hours = facts.summary_ahead, facts.ahead
    hottest, coldest = summary.hottest_felt, summary.coldest_felt
    extreme = next(
        (
            felt
            for felt in (hottest, coldest)
            if felt is not None and not thresholds.BITTER < felt < thresholds.HEAT
        ),
        None,
    )
    found = (
        locale.say("snow") if any(hour.is_snowy for hour in hours) else None,
        locale.say("a risk of ice") if advice.is_icy(hours, facts.forecast) else None,
        locale.say("fog") if any(hour.code in codes.FOG for hour in hours) else None,
        locale.say("thunderstorms") if any(map(_is_thundery, hours)) else None,
        locale.say("heavy rain") if any(hour.code in _DOWNPOURS for hour in hours) else None,
        readings.gusts(summary, locale, at_least=thresholds.WIND),
        None
        if extreme is None
        else locale.say("a felt temperature of {figure}", figure=units.temperature(extreme, locale)),
    )
    return [*filter(None, found)]


def _signs(facts: WeatherFacts, locale: Locale) -> list[str | None]:
    summary = facts.summary_ahead
    wind = readings.wind(summary, locale)
    if summary.gusts is not None:
        wind = locale.say("gusts up to {speed}", speed=units.wind_speed(summary.gusts, locale))
    fallen = None
    if summary.precipitation is not None:
        may_snow = summary.snowfall or summary.low is None or summary.low <= thresholds.GROUND_FROST
        message = translatable("{amount} of rain or snow") if may_snow else translatable("{amount} of rain")
        fallen = locale.say(message, amount=units.rainfall(summary.precipitation, locale))
        fallen = fallen if summary.precipitation else locale.say("no rain or snow")
    thunder = readings.falling(facts.ahead, facts, locale, _is_thundery)
    match facts.focus:
        case Focus.BLIZZARD:
            return [readings.snowfall(summary, locale) or fallen, wind]
        case Focus.FREEZING_RAIN:
            return [fallen, readings.temperatures(summary, locale)]
        case Focus.FLOOD | Focus.HAIL:
            return [fallen, thunder]
        case _:
            return [wind, fallen, thunder]


def _is_thundery(hour: Hour) -> bool:
    return hour.code in codes.STORM


def _occurrence(danger: Danger, facts: WeatherFacts, locale: Locale, is_one_place: bool) -> _Occurrence:
    listed = danger.spells if len(danger.spells) <= _MOST_TIMES else (danger.worst,)
    times = locale.together(_times(spell, facts, locale) for spell in listed)
    place = None if is_one_place else locale.name(facts.place.stands_for or facts.place.name)
    days = list(dict.fromkeys(spell.start.date() for spell in danger.spells if spell not in listed))
    again = locale.say("and again {when}", when=on_some_days(days, facts, locale)) if days else None
    return _Occurrence(
        place, times, again or (locale.say("and it goes on after that") if danger.goes_on else None)
    )


def _told(dangers: Sequence[Danger], occurrence: _Occurrence, locale: Locale) -> str:
    """As in "damaging gusts tomorrow 14:00–20:00: up to 110 km/h.". Those of one storm share a sentence."""
    dangers = list(dict.fromkeys(dangers))
    if len(dangers) == 1:
        what = locale.say("{kind} {times}", kind=_name(dangers[0], locale), times=occurrence.times)
        figures = _figure(dangers[0], locale)
    else:
        what, figures = occurrence.times, _listed(dangers, locale)
    if occurrence.place:
        what = locale.say("in {place}, {hazard}", place=occurrence.place, hazard=what)
    return stated(locale, what, figures, occurrence.later)


def _listed(dangers: Sequence[Danger], locale: Locale) -> str:
    named = ((_name(danger, locale), _figure(danger, locale)) for danger in dangers)
    return locale.listing(
        locale.say("{hazard} ({figure})", hazard=name, figure=figure) if figure else name
        for name, figure in named
    )


def _name(danger: Danger, locale: Locale) -> str:
    if danger.threat is Threat.RAIN:
        return readings.rain_name(danger.figure, locale) or locale.say("rain")
    return locale.say(_NAMES[danger.threat][danger.grade - 1])


def _figure(danger: Danger, locale: Locale) -> str | None:
    message, in_units = _FIGURES[danger.threat]
    if message == _IN_A_DAY and locale.units is Units.IMPERIAL:
        message = translatable("{figure} over 24 hours")  # not "10 in in 24 hours"
    return locale.say(message, figure=in_units(danger.figure, locale)) if danger.figure else None


def _times(spell: HourlySpell, facts: WeatherFacts, locale: Locale) -> str:
    is_all_day = spell.start.hour == 0 and spell.end - spell.start == DAY
    hours = locale.say("all day") if is_all_day else hours_of(spell, facts, locale)
    return locale.say("{day} {hours}", day=on_day(spell.start.date(), facts, locale), hours=hours)
