"""First lines about rain and snow: whether, from when and until when."""

from agent.domain.period import Grain
from agent.domain.weather import advice, codes, thresholds
from agent.domain.weather.advice import Judgement
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import DAY, HOUR
from agent.domain.weather.hazards import HAZARDS, Threat
from agent.domain.weather.hours import Hour, HourlySpell, spells, summarise
from agent.domain.weather.spans import WEEK
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.weather import readings
from agent.replies.weather.sentences import Opening, cannot_tell, sentences, stated
from agent.replies.weather.timing import day_around, when, when_ahead, when_it_holds

_SOON_AGAIN = 6 * HOUR


def umbrella(facts: WeatherFacts, locale: Locale) -> Opening:
    verdicts = {
        Judgement.YES: translatable("take an umbrella {when}"),
        Judgement.MAYBE: translatable("an umbrella may come in handy {when}"),
        Judgement.NO: translatable("no umbrella needed {when}"),
    }
    answer = _whether(advice.umbrella(facts), verdicts, facts, locale)
    gusts = max((hour.gusts or hour.wind or 0 for hour in facts.ahead if hour.is_wet), default=0)
    if gusts < thresholds.WIND:
        return answer
    too_windy = locale.say(
        translatable("But it will not hold in gusts of {speed}: stay in if you can.")
        if HAZARDS[Threat.GUSTS].grade(gusts)
        else translatable("But it will not hold in gusts of {speed}: a raincoat is safer."),
        speed=units.wind_speed(gusts, locale),
    )
    return Opening(sentences(locale, answer.headline, too_windy))


def rain(facts: WeatherFacts, locale: Locale) -> Opening:
    verdicts = {
        Judgement.YES: translatable("rain {when}"),
        Judgement.MAYBE: translatable("a chance of rain {when}"),
        Judgement.NO: translatable("no rain {when}"),
    }
    verdict = advice.umbrella(facts)
    wet = [hour for hour in facts.ahead if hour.is_wet]
    if all(hour.is_snowy for hour in wet) and advice.snow(facts) is Judgement.YES:
        verdicts |= dict.fromkeys(
            (Judgement.YES, Judgement.MAYBE), translatable("snow rather than rain {when}")
        )
    elif not wet and not facts.summary_ahead.precipitation and facts.summary_ahead.code not in codes.WET:
        verdicts[Judgement.YES] = translatable("rain is likely {when}")
    answer = _whether(verdict, verdicts, facts, locale)
    total, wet_days = facts.summary_ahead.precipitation, {hour.start.date() for hour in wet}
    if total and facts.period.grain is Grain.DAYS and len(wet_days) > 1 and not any(map(_is_snowy, wet)):
        altogether = locale.say("About {amount} altogether.", amount=units.rainfall(total, locale))
        return Opening(sentences(locale, answer.headline, altogether))
    # With no time given, the question may have been whether it is raining.
    if (
        facts.asked.grain is not Grain.NOW
        or verdict in (Judgement.NO, Judgement.UNKNOWN)
        or not facts.current
    ):
        return answer
    if not advice.is_wet_now(facts):
        return Opening(sentences(locale, locale.say("It is dry right now."), answer.headline))
    verb = locale.say("it is snowing") if facts.current.is_snowy else locale.say("it is raining")
    return Opening(stated(locale, verb, _reason(facts, locale)))


def snow(facts: WeatherFacts, locale: Locale) -> Opening:
    verdict, summary = advice.snow(facts), facts.summary_ahead
    if verdict is Judgement.YES:
        time, narrowed = when_it_holds(facts, locale, _is_snowy)
        times = readings.falling(narrowed.ahead, narrowed, locale, _is_snowy)
        return Opening(
            stated(locale, locale.say("snow {when}", when=time), times, readings.snowfall(summary, locale))
        )
    if verdict is not Judgement.NO:
        return _whether(verdict, {Judgement.MAYBE: translatable("a chance of snow {when}")}, facts, locale)
    time = when_ahead(facts, locale) if facts.earlier(_is_snowy) else when(facts, locale)
    sky = None if facts.period.grain is Grain.DAYS else readings.sky_ahead(facts, locale)
    reasons = sky, readings.temperatures(facts.summary, locale)
    return Opening(stated(locale, locale.say("no snow {when}", when=time), *reasons))


def rain_start(facts: WeatherFacts, locale: Locale) -> Opening:
    found = _whole_spells(facts)
    if not found:
        return rain(facts, locale)
    spell = found[0]
    if advice.is_wet_now(facts):
        verdict = locale.say("the {kind} has already begun", kind=_kind(spell, locale))
    elif facts.is_under_way and spell.start <= facts.now:
        verdict = locale.say("the {kind} starts within the hour", kind=_kind(spell, locale))
    else:
        start = day_around(spell.start, facts, locale)
        verdict = locale.say("the {kind} starts {when}", kind=_kind(spell, locale), when=start)
    summary = summarise(spell.hours)
    graded = (
        readings.rain_grade(summary.code, summary.precipitation, locale) if len(spell.hours) <= 24 else None
    )
    reasons = [graded or readings.condition(summary.code, locale)]
    if _ends_in_sight(spell, facts):
        until = locale.say("ending {when}", when=day_around(spell.end, facts, locale))
        reasons += [readings.amount(summary, locale), until]
    return Opening(stated(locale, verdict, *reasons), _day_of(spell, facts))


def rain_stop(facts: WeatherFacts, locale: Locale) -> Opening:
    found = _whole_spells(facts)
    if not found:
        return rain(facts, locale)
    spell, kind = found[0], _kind(found[0], locale)
    if facts.is_under_way and spell.start > facts.now:
        later = rain_start(facts, locale)
        return later._replace(headline=sentences(locale, locale.say("It is dry right now."), later.headline))
    if not _ends_in_sight(spell, facts):
        headline = stated(locale, locale.say("the forecast shows no end to the {kind}", kind=kind))
        return Opening(headline, _day_of(spell, facts))
    verdict = locale.say("the {kind} stops {when}", kind=kind, when=day_around(spell.end, facts, locale))
    again = None
    if len(found) > 1 and found[1].start - spell.end <= _SOON_AGAIN:
        again = locale.say("but starts again {when}", when=day_around(found[1].start, facts, locale))
    amount = readings.amount(summarise(spell.hours), locale)
    total = amount and locale.say("{amount} until then", amount=amount)
    return Opening(
        stated(locale, locale.clauses(verdict, again), None if again else total), _day_of(spell, facts)
    )


def _whether(
    verdict: Judgement, messages: dict[Judgement, str], facts: WeatherFacts, locale: Locale
) -> Opening:
    time = when(facts, locale)
    if verdict is Judgement.UNKNOWN:
        return Opening(cannot_tell(locale, time))
    if verdict is not Judgement.NO:
        time, facts = when_it_holds(facts, locale, _is_wet)
    elif facts.earlier(_is_wet):
        time = when_ahead(facts, locale)
    return Opening(stated(locale, locale.say(messages[verdict], when=time), _reason(facts, locale)))


def _reason(facts: WeatherFacts, locale: Locale) -> str:
    summary = facts.summary_ahead
    likelihood = readings.chance(summary, locale)
    if falling := readings.falling(facts.ahead, facts, locale):
        is_doubtful = summary.chance is not None and summary.chance < thresholds.RAIN_LIKELY
        return locale.clauses(falling, likelihood if is_doubtful and not advice.is_wet_now(facts) else None)
    return locale.clauses(readings.sky_ahead(facts, locale), readings.amount(summary, locale) or likelihood)


def _is_wet(hour: Hour) -> bool:
    return hour.is_wet


def _is_snowy(hour: Hour) -> bool:
    return hour.is_snowy


def _whole_spells(facts: WeatherFacts) -> tuple[HourlySpell, ...]:
    """The wet spells from the period's first wet hour on, followed past the period's end."""
    first = next((hour for hour in facts.ahead if hour.is_wet), None)
    if first is None:
        return ()
    later = facts.forecast.hours(first.start + HOUR / 60, first.start + WEEK * DAY)
    return spells((_whole_hour(first, later), *later), _is_wet)


def _whole_hour(hour: Hour, later: tuple[Hour, ...]) -> Hour:
    """The hour, moved back to its full start. A current reading starts on a quarter of an hour."""
    return hour._replace(start=later[0].start - HOUR) if later and later[0].start < hour.end else hour


def _ends_in_sight(spell: HourlySpell, facts: WeatherFacts) -> bool:
    after = facts.forecast.hours(spell.end, spell.end + HOUR)
    return any(not hour.is_wet and (hour.precipitation, hour.code) != (None, None) for hour in after)


def _kind(spell: HourlySpell, locale: Locale) -> str:
    return locale.say("snow") if all(hour.is_snowy for hour in spell.hours) else locale.say("rain")


def _day_of(spell: HourlySpell, facts: WeatherFacts) -> WeatherFacts | None:
    return facts.on(spell.start.date()) if facts.period.grain is Grain.DAYS else None
