"""The card for "how sure is that": what several models say, and whether they agree."""

from collections.abc import Iterator

from agent.chat import Card
from agent.domain.weather.agreement import ABOUT_RAIN, ABOUT_WARMTH, Agreement, AgreementFacts, ComparedDay
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.weather import layout
from agent.replies.weather.sentences import line, stated
from agent.replies.weather.timing import dates_title

_VERDICTS = {
    Agreement.GOOD: translatable("Fairly sure, as the models agree"),
    Agreement.PARTIAL: translatable("Only partly sure, as the models differ a little"),
    Agreement.POOR: translatable("Not sure, as the models disagree"),
}
_MARKS = {Agreement.GOOD: "🟢", Agreement.PARTIAL: "🟡", Agreement.POOR: "🔴"}


def agreement_card(facts: AgreementFacts, locale: Locale) -> Card:
    dates = dates_title(facts.asked, facts.today, locale)
    title = f"⚖️ {line(layout.place_name(facts.place, locale), dates)}"
    return layout.card(_headline(facts, locale), title, _details(facts, locale), facts.runs.credit, locale)


def _headline(facts: AgreementFacts, locale: Locale) -> str:
    if not facts.days:
        return locale.say("Not sure: fewer than two models reach that far, so I cannot compare them.")
    worst = min(facts.days, key=lambda day: day.agreement(facts.focus))
    agreement = worst.agreement(facts.focus)
    verdict = locale.say(_VERDICTS[agreement])
    if agreement is Agreement.GOOD and facts.is_far(facts.asked[-1]):
        verdict = locale.say("The models agree, but so far ahead that can still change")
    if len(facts.asked) > 1 and agreement is Agreement.GOOD:
        return stated(locale, verdict)
    rain = None if facts.focus in ABOUT_WARMTH else _rain(worst, locale)
    warmth = () if facts.focus in ABOUT_RAIN else (_highs(worst, locale), _lows(worst, locale))
    day = locale.day(worst.date) if len(facts.asked) > 1 else None
    return stated(locale, verdict, day, rain, *warmth)


def _details(facts: AgreementFacts, locale: Locale) -> Iterator[str]:
    for day in facts.days:
        if len(facts.asked) > 1:
            figures = line(_highs(day, locale), _rain(day, locale))
            yield f"{locale.day(day.date, 'day_of_month')} {_MARKS[day.agreement(facts.focus)]} {figures}"
            continue
        for name, model in day.models.items():
            warmth = units.temperature_range(model.low, model.high, locale)
            yield layout.labelled(name, locale, warmth, units.rainfall(model.precipitation, locale))
    if facts.days and facts.days[-1].date < facts.asked[-1]:
        yield locale.say(
            "After {day}, too few models are left to compare.", day=locale.day(facts.days[-1].date)
        )
    if facts.is_far(facts.asked[-1]):
        yield locale.say("Any forecast for a week or more ahead is uncertain.")
    yield locale.say("This compares temperature and rain. Agreement is a hint, not a probability.")


def _highs(day: ComparedDay, locale: Locale) -> str:
    return locale.say("highs {range}", range=units.temperature_range(*day.highs, locale))


def _lows(day: ComparedDay, locale: Locale) -> str:
    return locale.say("lows {range}", range=units.temperature_range(*day.lows, locale))


def _rain(day: ComparedDay, locale: Locale) -> str:
    if not day.wet_models:
        return locale.say("little or no rain in all {all}", all=len(day.models))
    return locale.say("wet in {some} of {all}", some=day.wet_models, all=len(day.models))
