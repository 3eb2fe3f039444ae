"""The daily briefing, which leads with what matters that day."""

from collections.abc import Iterator

from agent.chat import Card
from agent.replies.voice import Voice
from agent.replies.weather import comparisons, layout, outdoors, overview, wet
from agent.replies.weather.sentences import Answer
from agent.weather import advice, codes, thresholds
from agent.weather.advice import Verdict
from agent.weather.facts import WeatherFacts
from agent.weather.forecast import DAY


def briefing_card(facts: WeatherFacts, voice: Voice) -> Card:
    headline, *more = [answer.headline for answer in _highlights(facts, voice)] or [""]
    lines = [*more, *layout.period_details(facts, voice, terse=not headline), *layout.caveats(facts, voice)]
    return layout.card(
        headline or overview.whole_period(facts, voice), layout.title(facts, voice), lines, voice
    )


def _highlights(facts: WeatherFacts, voice: Voice) -> Iterator[Answer]:
    """Most pressing first."""
    ahead = facts.summary_ahead
    is_icy = advice.is_icy(facts.ahead, facts.forecast)
    if advice.snow(facts) is Verdict.YES:
        yield wet.snow(facts, voice)
    falls = [hour for hour in facts.ahead if hour.is_wet]
    if advice.umbrella(facts) is Verdict.YES and not (falls and all(hour.is_snowy for hour in falls)):
        yield wet.umbrella(facts, voice)
    if is_icy or advice.frost(ahead) is Verdict.YES:
        yield outdoors.frost(facts, voice)
    if (ahead.hottest_felt or 0) >= thresholds.HEAT or (ahead.high or 0) >= thresholds.HEAT:
        yield overview.hot(facts, voice)
    if (ahead.gusts or 0) >= thresholds.WIND:
        yield overview.wind(facts, voice)
    high, before = facts.summary.high, facts.forecast.day(facts.period.start.date() - DAY).summary.high
    if high is not None and before is not None and abs(high - before) >= thresholds.BIG_CHANGE:
        yield comparisons.versus_day_before(facts, voice)
    if any(hour.code in codes.FOG and hour.start.hour in advice.WAKING for hour in facts.ahead):
        yield overview.fog(facts, voice)
    if (ahead.uv or 0) >= thresholds.UV_STRONG:
        yield outdoors.sunscreen(facts, voice)
