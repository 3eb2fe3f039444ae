"""The card for waves and the temperature of the sea."""

from collections.abc import Iterator

from agent.chat import Card
from agent.domain.period import Grain
from agent.domain.question import Focus
from agent.domain.weather.sea import SeaFacts, SeaState
from agent.domain.weather.spans import dates_of
from agent.languages.locale import Locale, Units, translatable
from agent.replies import units
from agent.replies.weather import layout
from agent.replies.weather.sentences import line, stated
from agent.replies.weather.timing import dates_title

_FOOT = 0.3048  # m
_ABOUT_WATER = (Focus.TEMPERATURE, Focus.HOT, Focus.COLD, Focus.WARMEST, Focus.COLDEST)
# The Douglas scale, by the highest waves of each state in metres.
_STATES = (
    (0.5, translatable("A smooth sea")),
    (1.25, translatable("A slight sea")),
    (2.5, translatable("A moderate sea")),
    (4, translatable("A rough sea")),
    (6, translatable("A very rough sea")),
    (float("inf"), translatable("A high and dangerous sea")),
)
_ROUGH = 2.5  # m: from here on the waves lead, whatever was asked


def sea_card(facts: SeaFacts, locale: Locale) -> Card:
    title = line(layout.place_name(facts.place, locale), _dated(facts, locale))
    if facts.sea is None:
        inland = locale.say(
            "I have no sea data here: this place is inland, or too far from open water. "
            "Try a beach or a town on the coast."
        )
        return Card(inland, title)
    return layout.card(
        _headline(facts, locale), f"🌊 {title}", _details(facts, locale), facts.sea.credit, locale
    )


def _headline(facts: SeaFacts, locale: Locale) -> str:
    state = facts.state
    waves, water = _waves(state, locale), _water(state, locale)
    if state.water is not None and facts.focus in _ABOUT_WATER and (state.waves or 0) <= _ROUGH:
        warmth = locale.say(
            "The sea is about {temperature}", temperature=units.temperature(state.water, locale)
        )
        return stated(locale, locale.clauses(warmth, waves))
    if state.waves is None:
        return stated(locale, locale.say("I have no wave figures for that time"), water)
    verdict = next(words for highest, words in _STATES if state.waves <= highest)
    return stated(locale, locale.say(verdict), waves, water)


def _details(facts: SeaFacts, locale: Locale) -> Iterator[str]:
    state = facts.state
    if facts.period.grain is Grain.DAYS:
        for day, own in facts.days.items():
            label = locale.day(day, "day_of_month")
            yield layout.labelled(label, locale, _waves(own, locale), _water(own, locale))
    else:
        swell = locale.say("swell {height}", height=_height(state.swell, locale)) if state.swell else None
        seconds = state.wave_period and units.whole(state.wave_period)
        yield line(swell, locale.say("{seconds} s between waves", seconds=seconds) if seconds else None)
    yield locale.say("A model of open water. Single waves can be twice as high. Not for navigation.")


def _waves(state: SeaState, locale: Locale) -> str | None:
    return None if state.waves is None else locale.say("waves {height}", height=_height(state.waves, locale))


def _water(state: SeaState, locale: Locale) -> str | None:
    if state.water is None:
        return None
    return locale.say("water {temperature}", temperature=units.temperature(state.water, locale))


def _height(metres: float, locale: Locale) -> str:
    value, unit = (metres / _FOOT, "ft") if locale.units is Units.IMPERIAL else (metres, "m")
    return f"{'<' * (value < 0.05)}{locale.number(max(0.1, round(value, 1)))} {unit}"


def _dated(facts: SeaFacts, locale: Locale) -> str:
    period, today = facts.period, facts.now.date()
    if period.grain in (Grain.DAY, Grain.DAYS):
        return dates_title(dates_of(period), today, locale)
    clocks = "–".join(map(locale.clock, sorted({period.start, period.end})))
    return f"{dates_title([period.start.date()], today, locale)} {clocks}"
