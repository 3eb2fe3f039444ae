"""First lines for going outside: what to wear, frost, the sun's strength, washing, and the best hours."""

from bisect import bisect_right
from collections.abc import Sequence

from agent.domain.period import Grain
from agent.domain.weather import advice, thresholds, windows
from agent.domain.weather.advice import Judgement
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.hours import Hour, Summary, spells, summarise
from agent.domain.weather.windows import Flaw, OutdoorWindow
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.weather import readings
from agent.replies.weather.layout import labelled, row
from agent.replies.weather.sentences import Opening, cannot_tell, line, stated
from agent.replies.weather.timing import (
    around,
    day_name,
    hours_of,
    on_day,
    on_days,
    spell_times,
    when,
    when_ahead,
)

_UV_BAND_STARTS = (3, 6, 8, 11)  # the WHO's
_UV_BANDS = (
    translatable("UV is low {when}"),
    translatable("UV is moderate {when}"),
    translatable("UV is high {when}"),
    translatable("UV is very high {when}"),
    translatable("UV is extreme {when}"),
)
_FLAWS = {
    Flaw.ICY: translatable("icy"),
    Flaw.WET: translatable("wet"),
    Flaw.WINDY: translatable("too windy"),
    Flaw.COLD: translatable("too cold"),
    Flaw.HOT: translatable("too hot"),
    Flaw.FOGGY: translatable("foggy"),
    Flaw.POLLUTED: translatable("polluted"),
    Flaw.DARK: translatable("dark"),
}
_RUNNERS_UP = 2


def coat(facts: WeatherFacts, locale: Locale) -> Opening:
    summary = advice.waking_summary(facts)
    messages = {
        Judgement.YES: translatable("wear a warm coat {when}"),
        Judgement.MAYBE: translatable("take a jacket {when}"),
        Judgement.NO: translatable("no coat needed {when}"),
    }
    if advice.wet((), summary) is Judgement.YES:
        messages[Judgement.NO] = translatable("take a raincoat {when}, but nothing warm")
    felt, time = summary.coldest_felt, when(facts, locale)
    if felt is None:
        return Opening(cannot_tell(locale, time))
    coldest = units.temperature(felt, locale)
    if facts.is_instant:
        reason = readings.feels_like(summary, locale) or coldest
    elif summary.feels_low is None:
        reason = locale.say("down to {temperature}", temperature=coldest)
    else:
        reason = locale.say("it feels like {temperature} at its coldest", temperature=coldest)
    verdict = locale.say(messages[advice.coat(felt)], when=time)
    rain = None if facts.period.grain is Grain.DAYS else readings.falling(facts.ahead, facts, locale)
    return Opening(stated(locale, verdict, reason, rain))


def frost(facts: WeatherFacts, locale: Locale) -> Opening:
    low = facts.summary_ahead.low
    time = when(facts, locale)
    if low is None:
        return Opening(cannot_tell(locale, time))
    messages = {
        Judgement.YES: translatable("frost {when}"),
        Judgement.MAYBE: translatable("ground frost is possible {when}"),
        Judgement.NO: translatable("no frost or ice {when}"),
    }
    verdict = advice.frost(facts.summary_ahead)
    message = messages[verdict]
    if verdict is not advice.frost(facts.summary):
        time = when_ahead(facts, locale)
    if advice.is_icy(facts.ahead, facts.forecast):
        message = translatable("roads may be icy {when}")
    reason = units.temperature(low, locale)
    if not facts.is_instant:
        reason = locale.say("down to {temperature}", temperature=reason)
        reason = _timed(reason, [hour for hour in facts.ahead if hour.temperature == low], facts, locale)
    return Opening(stated(locale, locale.say(message, when=time), reason))


def sunscreen(facts: WeatherFacts, locale: Locale) -> Opening:
    if advice.needs_sunscreen(facts.summary_ahead.uv):
        return _about_uv(locale.say("wear sunscreen {when}", when=when(facts, locale)), facts, locale)
    time = when_ahead(facts, locale) if advice.needs_sunscreen(facts.summary.uv) else when(facts, locale)
    return _about_uv(locale.say("no sunscreen needed {when}", when=time), facts, locale)


def uv(facts: WeatherFacts, locale: Locale) -> Opening:
    index = facts.summary_ahead.uv
    band = _UV_BANDS[bisect_right(_UV_BAND_STARTS, units.whole(index or 0))]
    time = when(facts, locale) if index == facts.summary.uv else when_ahead(facts, locale)
    return _about_uv(locale.say(band, when=time), facts, locale)


def laundry(facts: WeatherFacts, locale: Locale) -> Opening:
    time = when(facts, locale)
    if facts.period.grain is Grain.DAYS and (days := _drying_days(facts, locale)):
        return Opening(
            stated(locale, locale.say("washing will dry outside {when}", when=days), locale.say("no rain"))
        )
    hours, summary = _drying(facts.ahead, facts.summary_ahead, facts)
    verdict = advice.laundry(hours, summary)
    if verdict is Judgement.UNKNOWN:
        return Opening(cannot_tell(locale, time))
    if verdict is Judgement.NO:
        reason = readings.falling(hours, facts, locale) or readings.precipitation(summary, locale)
        return Opening(stated(locale, locale.say("dry the washing indoors {when}", when=time), reason))
    figures = readings.humidity(summary, locale), readings.temperatures(summary, locale)
    is_dark = bool(hours) and not advice.drying_hours(hours, facts.forecast)
    if verdict is Judgement.MAYBE or is_dark:
        headline = locale.say("washing will dry only slowly {when}", when=time)
        return Opening(stated(locale, headline, locale.say("no daylight") if is_dark else None, *figures))
    headline = locale.say("washing will dry outside {when}", when=time)
    dry = locale.say("no rain in daylight") if facts.is_whole_days and hours else locale.say("no rain")
    gusts = readings.gusts(summary, locale, at_least=thresholds.WIND)
    if gusts:
        headline = locale.say("washing will dry outside {when}, but may blow away", when=time)
    return Opening(stated(locale, headline, gusts or dry, *figures))


def best_window(facts: WeatherFacts, locale: Locale) -> Opening:
    time = when(facts, locale)
    ranked = windows.best_windows(facts)
    if not ranked:
        if not any(map(windows.can_be_judged, facts.ahead)):
            return Opening(cannot_tell(locale, time))
        length = windows.window_length(facts)
        return Opening(locale.say("No stretch of {length} h is left {when}.", length=length, when=time))
    best, *others = ranked
    summary = summarise(best.hours)
    times = f"{on_day(best.start.date(), facts, locale)} {hours_of(best, facts, locale)}"
    flaws = locale.together(locale.say(_FLAWS[flaw]) for flaw in best.flaws)
    is_only_time = len(best.hours) >= len(facts.hours)  # one was asked about, so there is no best
    if flaws and is_only_time:
        return Opening(stated(locale, locale.say("{when} is not a good time", when=time), flaws))
    if flaws:
        is_dated = facts.period.grain is not Grain.DAY
        least_bad = times if is_dated else hours_of(best, facts, locale)
        reason = locale.say("even the best, {times}, is {flaws}", times=least_bad, flaws=flaws)
        headline = stated(locale, locale.say("no good time {when}", when=time), reason)
    else:
        sky = readings.condition(summary.code, locale, readings.in_the_dark(best.hours, facts))
        figures = readings.temperatures(summary, locale), readings.wind(summary, locale)
        verdict = (
            translatable("{times} is a good time")
            if is_only_time
            else translatable("the best time is {times}")
        )
        if _is_grave(facts.on(best.start.date())):
            verdict = translatable("if you have to go out, the best time is {times}")
        headline = stated(locale, locale.say(verdict, times=times), sky, *figures)
    good = [window for window in others if not window.flaws][:_RUNNERS_UP]
    also = labelled(locale.say("also good"), locale, *(_named(window, facts, locale) for window in good))
    about = facts.on(best.start.date()) if facts.period.grain is Grain.DAYS else None
    if not best.flaws:
        return Opening(headline, about, (also,))
    figures = readings.feels_like(summary, locale), readings.gusts(summary, locale)
    return Opening(headline, about, (line(row(hours_of(best, facts, locale), summary, locale), *figures),))


def _is_grave(day: WeatherFacts) -> bool:
    """Whether the day is one on which no hour should be recommended outright."""
    warnings = day.official.warnings if day.official else ()
    is_warned = any(one.is_severe and not one.is_over(day.period.start) for one in warnings)
    return is_warned or any(danger.grade > 1 for danger in day.dangers)


def _named(window: OutdoorWindow, facts: WeatherFacts, locale: Locale) -> str:
    return f"{day_name(window.start.date(), facts, locale)} {hours_of(window, facts, locale)}"


def _about_uv(verdict: str, facts: WeatherFacts, locale: Locale) -> Opening:
    index = facts.summary_ahead.uv
    if index is None:
        return Opening(cannot_tell(locale, when(facts, locale)))
    if facts.is_instant or not units.whole(index):
        return Opening(stated(locale, verdict, locale.say("UV index {index}", index=units.whole(index))))
    reason = locale.say("UV index up to {index}", index=units.whole(index))
    lines = []
    if burning := spells(facts.ahead, lambda hour: advice.needs_sunscreen(hour.uv)):
        reason = _timed(reason, [hour for hour in facts.ahead if hour.uv == index], facts, locale)
        lines.append(locale.say("protect your skin {times}", times=spell_times(burning, facts, locale)))
    if facts.is_under_way and facts.current and facts.current.uv is not None:
        reason = locale.clauses(reason, locale.say("{index} at present", index=units.whole(facts.current.uv)))
    return Opening(stated(locale, verdict, reason), lines=tuple(lines))


def _timed(reading: str, peak: Sequence[Hour], facts: WeatherFacts, locale: Locale) -> str:
    """The reading with the time of its peak, unless that lasts most of the period."""
    if not peak or 2 * len(peak) > len(facts.ahead):
        return reading
    return locale.say("{reading} {times}", reading=reading, times=around(peak[0].start, facts, locale))


def _drying(hours: Sequence[Hour], summary: Summary, facts: WeatherFacts) -> tuple[Sequence[Hour], Summary]:
    lit = advice.drying_hours(hours, facts.forecast) if facts.is_whole_days else ()
    return (lit, summarise(lit)) if lit else (hours, summary)


def _drying_days(facts: WeatherFacts, locale: Locale) -> str | None:
    ahead = set(facts.ahead)
    left = {day.date: [hour for hour in day.hours if hour in ahead] for day in facts.days}
    days = [
        day.date
        for day in facts.days
        if (not day.hours or advice.drying_hours(left[day.date], facts.forecast))
        and advice.laundry(*_drying(left[day.date], day.summary, facts)) is Judgement.YES
    ]
    if len(days) == len(facts.days):
        return when(facts, locale)
    return on_days(days, facts, locale) if days else None
