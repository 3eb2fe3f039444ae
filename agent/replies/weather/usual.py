"""Cards about what is usual. Each says that it is typical weather, and not a forecast."""

from collections.abc import Iterator, Sequence

from agent.chat import Card
from agent.domain.question import Focus
from agent.domain.weather.hours import Summary
from agent.domain.weather.ranking import RANKED_AS, measure, ranked
from agent.domain.weather.usual import NOTABLE, YEARS, Spread, UsualFacts
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.weather import layout
from agent.replies.weather.official import with_dangers
from agent.replies.weather.sentences import line, sentences, stated
from agent.replies.weather.timing import dates_title

_ABOUT_RAIN = (Focus.RAIN, Focus.UMBRELLA, Focus.WETTEST, Focus.DRIEST, Focus.RAIN_START, Focus.LAUNDRY)
_NOT_KEPT = (
    Focus.WIND, Focus.HUMIDITY, Focus.FOG, Focus.STORM, Focus.SUN, Focus.CLOUD, Focus.UV, Focus.AIR,
    Focus.POLLEN, Focus.SNOW_DEPTH, Focus.VISIBILITY, Focus.PRESSURE, Focus.CYCLONE, Focus.TORNADO,
    Focus.FLOOD, Focus.HAIL, Focus.BLIZZARD, Focus.FREEZING_RAIN, Focus.DANGER, Focus.SUNSCREEN,
)  # fmt: skip
_WINNERS = {
    Focus.WARMEST: translatable("{winner} is usually the warmest."),
    Focus.COLDEST: translatable("{winner} is usually the coldest."),
    Focus.WETTEST: translatable("{winner} is usually the wettest."),
    Focus.DRIEST: translatable("{winner} is usually the driest."),
}
_FEWEST_DAYS_FOR_A_TOTAL = 5
_WORTH_A_MENTION = 5  # % of days


def usual_cards(facts: Sequence[UsualFacts], locale: Locale) -> list[Card]:
    return [*_comparison(facts, locale), *(_card(one, locale) for one in facts)]


def _card(facts: UsualFacts, locale: Locale) -> Card:
    headline = _versus(facts, facts.actual, locale) if facts.actual else _typical(facts, locale)
    if facts.forecast_ends:
        beyond = locale.say("The forecast runs only to {day}.", day=locale.day(facts.forecast_ends))
        headline = sentences(locale, beyond, headline)
    elif facts.focus is Focus.VERSUS_USUAL and not facts.actual:
        headline = sentences(locale, headline, locale.say("I have no actual weather to compare with that."))
    title = f"📊 {line(layout.place_name(facts.place, locale), _dates(facts, locale))}"
    card = layout.card(headline, title, _details(facts, headline, locale), facts.credit, locale)
    if facts.weather:
        card = layout.also_credited(card, layout.card("", "", (), facts.weather.forecast.credit, locale))
    return with_dangers(card, facts.weather, locale)


def _comparison(facts: Sequence[UsualFacts], locale: Locale) -> Iterator[Card]:
    ranking = RANKED_AS.get(facts[0].focus)
    is_one_place = len({one.place for one in facts}) == 1
    entries = {
        _dates(one, locale) if is_one_place else locale.name(one.place.name): Summary(
            one.normal.low.mean, one.normal.high.mean, precipitation=one.normal.precipitation
        )
        for one in facts
    }
    if ranking is None or len(entries) < max(2, len(facts)):
        return
    first, second, *_ = ranked(entries, ranking)
    if measure(entries[first], ranking) != measure(entries[second], ranking):
        yield Card(locale.tidy(locale.say(_WINNERS[ranking], winner=first)))


def _typical(facts: UsualFacts, locale: Locale) -> str:
    warmth = _averages(facts, locale)
    reasons: tuple[str | None, ...] = (warmth, _wet_days(facts, locale))
    if facts.focus in _ABOUT_RAIN:
        reasons = (_wet_days(facts, locale), _total(facts, locale))
    elif facts.focus is Focus.SNOW:
        reasons = (_snowy_days(facts, locale), warmth)
    elif facts.focus is Focus.FROST:
        reasons = (_frosty_days(facts, locale), warmth)
    typical = stated(locale, locale.say("Typical {when}", when=_when(facts, locale)), *reasons)
    if facts.focus in _NOT_KEPT:
        return sentences(locale, locale.say("I know only the usual temperature and rain."), typical)
    return typical


def _versus(facts: UsualFacts, actual: Summary, locale: Locale) -> str:
    """A sentence that compares the weather with the usual: by the highs, unless only the lows stand out."""
    normal = facts.normal
    pairs = [
        (value, spread, words)
        for value, spread, words in (
            (actual.high, normal.high, translatable("highs of {actual}, against the usual {usual}")),
            (actual.low, normal.low, translatable("lows of {actual}, against the usual {usual}")),
        )
        if value is not None
    ]
    value, spread, words = next((pair for pair in pairs if abs(pair[0] - pair[1].mean) >= NOTABLE), pairs[0])
    figures = locale.say(
        words, actual=units.temperature(value, locale), usual=units.temperature(spread.mean, locale)
    )
    return stated(locale, locale.say(_verdict(value, spread)), figures)


def _verdict(value: float, usual: Spread) -> str:
    if abs(value - usual.mean) < NOTABLE:
        return translatable("That is about normal for the time of year")
    if value > usual.most:
        return translatable("That is unusually warm for the time of year")
    if value < usual.least:
        return translatable("That is unusually cold for the time of year")
    if value > usual.mean:
        return translatable("That is warmer than average, but within the usual range")
    return translatable("That is colder than average, but within the usual range")


def _details(facts: UsualFacts, headline: str, locale: Locale) -> Iterator[str]:
    """What the first line has not said."""
    normal, actual = facts.normal, facts.actual
    if (averages := _averages(facts, locale)) not in headline:
        yield layout.labelled(locale.say("usually"), locale, averages)
    yield locale.say(
        "On 8 days in 10: highs {highs}, lows {lows}",
        highs=units.temperature_range(normal.high.least, normal.high.most, locale),
        lows=units.temperature_range(normal.low.least, normal.low.most, locale),
    )
    shares = (
        _wet_days(facts, locale),
        _total(facts, locale),
        _frosty_days(facts, locale) if normal.frosty >= _WORTH_A_MENTION else None,
        _snowy_days(facts, locale) if normal.snowy >= _WORTH_A_MENTION else None,
    )
    yield line(*(share for share in shares if share and share not in headline))
    if actual and actual.precipitation is not None:
        yield locale.say(
            "Precipitation this time: {amount}", amount=units.rainfall(actual.precipitation, locale)
        )
    yield locale.say(
        "Typical for {first}–{last}, from a weather model. Not a forecast.", first=YEARS[0], last=YEARS[-1]
    )


def _averages(facts: UsualFacts, locale: Locale) -> str:
    high, low = (units.temperature(spread.mean, locale) for spread in (facts.normal.high, facts.normal.low))
    return locale.say("highs of {high} and lows of {low}", high=high, low=low)


def _wet_days(facts: UsualFacts, locale: Locale) -> str:
    percent = units.percent(facts.normal.wet)
    if facts.normal.snowy >= _WORTH_A_MENTION:
        return locale.say("rain or snow on {percent} of days", percent=percent)
    return locale.say("rain on {percent} of days", percent=percent)


def _frosty_days(facts: UsualFacts, locale: Locale) -> str:
    return locale.say("frost on {percent} of days", percent=units.percent(facts.normal.frosty))


def _snowy_days(facts: UsualFacts, locale: Locale) -> str:
    return locale.say(
        "wet and cold enough for snow on {percent} of days", percent=units.percent(facts.normal.snowy)
    )


def _total(facts: UsualFacts, locale: Locale) -> str | None:
    if len(facts.days) < _FEWEST_DAYS_FOR_A_TOTAL:
        return None
    return locale.say("about {amount} in all", amount=units.rainfall(facts.total_precipitation, locale))


def _when(facts: UsualFacts, locale: Locale) -> str:
    if facts.is_whole_months:
        return locale.say("for {months}", months=_dates(facts, locale))
    return locale.say("for that time of year")


def _dates(facts: UsualFacts, locale: Locale) -> str:
    if facts.is_whole_months and not facts.actual:
        return " – ".join(dict.fromkeys(locale.day(day, "month") for day in (facts.days[0], facts.days[-1])))
    return dates_title(facts.days, facts.today, locale)
