"""Which kind of answer a period gets: past weather, the forecast, or what is usual."""

from dataclasses import replace
from datetime import datetime

from agent.domain.period import Grain, Period
from agent.domain.question import Focus, Intent, Question, Target
from agent.domain.weather.forecast import DAY
from agent.domain.weather.past import LAST_TIME
from agent.domain.weather.ranking import BY_WIND

PAST = "past"  # the intent of a weather question that was handed on to the past
BEYOND_FORECAST = {"beyond_forecast": True}  # the arguments of one that was handed on to the usual

# Neither past weather nor the usual says anything about these.
_FORECAST_ONLY = (Focus.AIR, Focus.POLLEN, Focus.SUNRISE, Focus.SUNSET, Focus.MOON)
# For yesterday, the forecast has more to say about these than past weather has.
_FORECAST_FIRST = (
    Focus.HOURLY, Focus.VERSUS_YESTERDAY, Focus.UV, Focus.SNOW_DEPTH, Focus.VISIBILITY, Focus.PRESSURE,
)  # fmt: skip


def answering_intent(period: Period, focus: Focus, now: datetime, forecast_days: range) -> Intent | str:
    """`forecast_days` are counted from today. A later period that is mostly beyond them gets the usual."""
    if focus in LAST_TIME:
        return PAST
    if focus is Focus.VERSUS_USUAL:
        return Intent.USUAL
    if focus in _FORECAST_ONLY or period.grain is Grain.NOW:
        return Intent.WEATHER
    today = now.date()
    if period.start.date() < today + forecast_days[0] * DAY:
        return PAST
    if period.end < now.replace(second=0, microsecond=0) or period.start < period.end <= now:
        return Intent.WEATHER if focus in _FORECAST_FIRST else PAST
    covered = (today - period.start.date()).days + forecast_days.stop
    is_mostly_covered = covered > 0 and 2 * covered >= (period.end - period.start).days
    return Intent.WEATHER if is_mostly_covered or period.start.date() <= today else Intent.USUAL


def handed_on(question: Question, target: Target, intent: Intent | str) -> Question:
    """One target of a question, for the tool that `answering_intent` chose."""
    arguments = BEYOND_FORECAST if intent is Intent.USUAL and question.focus is not Focus.VERSUS_USUAL else {}
    focus = Focus.WIND if question.focus in BY_WIND else question.focus  # only the forecast ranks by wind
    return replace(question, intent=intent, targets=(target,), focus=focus, arguments=arguments)
