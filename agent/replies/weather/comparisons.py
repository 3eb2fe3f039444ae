"""Places against each other, the days of a period, and a day against the one before."""

from collections.abc import Callable, Mapping, Sequence

from agent.chat import Card
from agent.domain.period import Grain
from agent.domain.place import Place
from agent.domain.question import Focus
from agent.domain.weather import advice, thresholds
from agent.domain.weather.advice import Judgement
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import DAY
from agent.domain.weather.hours import Summary
from agent.domain.weather.ranking import BY_WIND, RANKED_AS, measure, ranked
from agent.domain.weather.spans import RANKING
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.weather import layout, overview, readings, wet
from agent.replies.weather.dangers import danger_first
from agent.replies.weather.sentences import Opening, cannot_tell, line, stated
from agent.replies.weather.timing import around, dated, day_name, when

# Of two, of more, and of several that share first place.
_WINS = {
    Focus.WARMEST: (
        translatable("{winner} is warmer"), translatable("{winner} is the warmest"),
        translatable("{winner} are the warmest"),
    ),
    Focus.HOT: (
        translatable("{winner} is hotter"), translatable("{winner} is the hottest"),
        translatable("{winner} are the hottest"),
    ),
    Focus.COLDEST: (
        translatable("{winner} is colder"), translatable("{winner} is the coldest"),
        translatable("{winner} are the coldest"),
    ),
    Focus.DRIEST: (
        translatable("{winner} is drier"), translatable("{winner} is the driest"),
        translatable("{winner} are the driest"),
    ),
    Focus.WETTEST: (
        translatable("{winner} is wetter"), translatable("{winner} is the wettest"),
        translatable("{winner} are the wettest"),
    ),
    Focus.WINDIEST: (
        translatable("{winner} is windier"), translatable("{winner} is the windiest"),
        translatable("{winner} are the windiest"),
    ),
    Focus.CALMEST: (
        translatable("{winner} is calmer"), translatable("{winner} is the calmest"),
        translatable("{winner} are the calmest"),
    ),
}  # fmt: skip
_BY_RAIN = (Focus.DRIEST, Focus.WETTEST)
_NOTICEABLE = 2  # printed degrees


def comparison_card(group: Sequence[WeatherFacts], locale: Locale) -> Card:
    """Several places, each on its own date, or several times at one place."""
    ranking = RANKED_AS[group[0].focus]
    group = [_comparable(facts, ranking) for facts in group]
    times = {when(facts, locale) for facts in group}
    summaries = [facts.summary_ahead if ranking in _BY_RAIN else facts.summary for facts in group]
    entries = dict(zip(_labels(group, locale), summaries, strict=True))
    time = times.pop() if len(times) == 1 else ""
    where = _where_it_rains(entries, locale, time) if group[0].focus is Focus.RAIN else None
    headline = where or _verdict(entries, ranking, locale, time)
    is_one_place = len({facts.place for facts in group}) == 1
    lines, more = [], readings.wind if ranking in BY_WIND else readings.feels_like
    for facts, summary in zip(group, summaries, strict=True):
        is_dark = readings.in_the_dark(facts.hours, facts)
        is_day = facts.period.grain is Grain.DAY
        if is_one_place:
            lines.append(layout.row(dated(facts, locale), summary, locale, is_dark=is_dark, is_day=is_day))
            continue
        figures = layout.row("", summary, locale, is_dark=is_dark, is_day=is_day)
        lines += [layout.title(facts, locale, ""), line(figures, more(summary, locale))]
    lines += dict.fromkeys(caveat for facts in group for caveat in layout.caveats(facts, locale))
    title = layout.place_name(group[0].place, locale) if is_one_place else ""
    return danger_first(layout.card(headline, title, lines, group[0].forecast.credit, locale), group, locale)


def extreme(facts: WeatherFacts, locale: Locale) -> Opening:
    """The day of a period, or the hour of a day."""
    if facts.period.grain is Grain.DAYS and len(facts.days) > 1:
        days = {day_name(day.date, facts, locale): day.summary for day in facts.days}
        return Opening(_verdict(days, facts.focus, locale, when(facts, locale), are_days=True))
    if facts.focus in _BY_RAIN:
        return wet.rain(facts, locale)
    if facts.focus in BY_WIND:
        return overview.wind(facts, locale)
    value = measure(facts.summary, facts.focus)
    hour = next((hour for hour in facts.hours if hour.temperature == value), None)
    if value is None or hour is None or facts.is_instant:
        return overview.temperature(facts, locale)
    is_warm = facts.focus is Focus.WARMEST
    message = (
        translatable("{when} it is warmest {times}")
        if is_warm
        else translatable("{when} it is coldest {times}")
    )
    verdict = locale.say(message, when=when(facts, locale), times=around(hour.start, facts, locale))
    return Opening(stated(locale, verdict, units.temperature(value, locale)))


def versus_day_before(facts: WeatherFacts, locale: Locale) -> Opening:
    day = facts.period.start.date()
    later, earlier = facts.on(day), facts.on(day - DAY)
    high, high_before = later.summary.high, earlier.summary.high
    if high is None or high_before is None:
        return Opening(cannot_tell(locale, when(later if high is None else earlier, locale)))
    gap = units.temperature_gap(high, high_before, locale)
    if abs(gap) < _NOTICEABLE:
        message = translatable("{day} is about as warm as {day_before}")
    elif gap > 0:
        message = translatable("{day} is {gap} warmer than {day_before}")
    else:
        message = translatable("{day} is {gap} colder than {day_before}")
    name, name_before = day_name(day, facts, locale), day_name(day - DAY, facts, locale)
    verdict = locale.say(
        message, day=name, day_before=name_before, gap=f"{abs(gap)}{units.degree_unit(locale.units)}"
    )
    figure = _figure(later.summary, Focus.WARMEST, locale)
    reason = _against(figure, units.temperature(high_before, locale), name_before, locale)
    before = layout.row(locale.day(day - DAY), earlier.summary, locale, is_day=True)
    return Opening(stated(locale, verdict, reason), later, (before,))


def _comparable(facts: WeatherFacts, ranking: Focus) -> WeatherFacts:
    """The facts to compare. With no time given, those of now, or of today for rain."""
    if facts.asked.grain is not Grain.NOW or facts.focus not in RANKING:
        return facts
    return facts.today if ranking in _BY_RAIN else facts.at_present()


def _labels(group: Sequence[WeatherFacts], locale: Locale) -> list[str]:
    """The shortest names that tell them apart."""

    def time(facts: WeatherFacts) -> str:
        is_day = facts.period.grain is Grain.DAY
        return day_name(facts.period.start.date(), facts, locale) if is_day else when(facts, locale)

    places = list(dict.fromkeys(facts.place for facts in group))
    namings: tuple[Callable[[Place], str], ...] = (
        lambda place: locale.name(place.stands_for or place.name),
        locale.place,
        lambda place: f"{locale.name(place.name)} ({place.latitude:g}, {place.longitude:g})",
    )
    name = next((name for name in namings if len(set(map(name, places))) == len(places)), namings[-1])
    if len(places) == len(group):
        return [name(facts.place) for facts in group]
    return [time(facts) if len(places) == 1 else f"{name(facts.place)} {time(facts)}" for facts in group]


def _verdict(
    entries: Mapping[str, Summary], ranking: Focus, locale: Locale, time: str, *, are_days: bool = False
) -> str:
    order = ranked(entries, ranking)
    if len(order) < 2:
        return cannot_tell(locale, time or locale.together(entries))
    figures = {label: _figure(entries[label], ranking, locale) for label in order}
    best = figures[order[0]]
    winners = [label for label in entries if figures.get(label) == best]
    verdicts = {advice.wet((), entries[label]) for label in order}
    if ranking in _BY_RAIN and verdicts == {Judgement.NO} and not (are_days and ranking is Focus.DRIEST):
        chance = max(entries[label].chance or 0 for label in order)
        return stated(locale, locale.say("no rain {when}", when=time).strip(), _at_most(chance, locale))
    if len(winners) == len(order):
        return stated(locale, locale.say("nothing to choose between them {when}", when=time).strip(), best)
    is_hot = ranking is Focus.WARMEST and (entries[order[0]].high or 0) >= thresholds.HOT
    message = _WINS[Focus.HOT if is_hot else ranking][2 if len(winners) > 1 else len(order) > 2]
    verdict = locale.say(message, winner=locale.together(winners))
    if are_days and len(entries) > 2:
        return stated(locale, locale.say("{span}, {verdict}", verdict=verdict, span=time), best)
    if not are_days:
        verdict = locale.say("{verdict} {when}", verdict=verdict, when=time).strip()
    runner_up = order[len(winners)]
    return stated(
        locale, verdict, _against(best, _bare(entries[runner_up], ranking, locale), runner_up, locale)
    )


def _where_it_rains(entries: Mapping[str, Summary], locale: Locale, time: str) -> str | None:
    """When it does at some of the places and not at others."""
    verdicts = {label: advice.wet((), summary) for label, summary in entries.items()}
    rainy, dry = (
        [label for label in entries if verdicts[label] is kind] for kind in (Judgement.YES, Judgement.NO)
    )
    if not rainy or not dry:
        return None
    kind = readings.rain_or_snow([entries[label] for label in rainy], locale)
    there = locale.say("{kind} in {places}", kind=kind, places=locale.together(rainy))
    there = locale.say("{verdict} {when}", verdict=there, when=time).strip()
    verdict = locale.say("{there}, none in {places}", there=there, places=locale.together(dry))
    amounts = (_bare(entries[label], Focus.WETTEST, locale) for label in rainy)
    return stated(locale, verdict, locale.together(amounts))


def _at_most(chance: float, locale: Locale) -> str | None:
    return locale.say("the chance is at most {percent}", percent=units.percent(chance)) if chance else None


def _against(figure: str, other: str, label: str, locale: Locale) -> str:
    return locale.say("{figure}; {label} {other}", figure=figure, other=other, label=label)


def _bare(summary: Summary, ranking: Focus, locale: Locale) -> str:
    if ranking in _BY_RAIN:
        return readings.amount(summary, locale) or readings.chance(summary, locale) or locale.say("no rain")
    in_units = units.wind_speed if ranking in BY_WIND else units.temperature
    return in_units(measure(summary, ranking) or 0, locale)


def _figure(summary: Summary, ranking: Focus, locale: Locale) -> str:
    if ranking in _BY_RAIN:
        return readings.precipitation(summary, locale) or locale.say("no rain")
    bare = _bare(summary, ranking, locale)
    if ranking in BY_WIND:
        return locale.say("wind up to {figure}", figure=bare)
    if summary.low == summary.high:
        return bare
    message = (
        translatable("high {temperature}") if ranking is Focus.WARMEST else translatable("low {temperature}")
    )
    return locale.say(message, temperature=bare)
