"""The daily briefing, which leads with what matters that day."""

from collections.abc import Iterator

from agent.chat import Card
from agent.domain.weather import advice, codes, thresholds
from agent.domain.weather.advice import Judgement
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import DAY
from agent.domain.weather.hazards import Threat
from agent.languages.locale import Locale
from agent.replies.warnings import WarningMention
from agent.replies.weather import comparisons, layout, outdoors, overview, wet
from agent.replies.weather.dangers import danger_first
from agent.replies.weather.official import with_official
from agent.replies.weather.sentences import Opening


def briefing_card(facts: WeatherFacts, locale: Locale) -> Card:
    headline, *more = [answer.headline for answer in _highlights(facts, locale)] or [""]
    lines = [*more, *layout.period_details(facts, locale, terse=not headline), *layout.caveats(facts, locale)]
    headline = headline or overview.whole_period(facts, locale)
    card = layout.card(headline, layout.title(facts, locale), lines, facts.forecast.credit, locale)
    return with_official(danger_first(card, [facts], locale), [facts], locale, WarningMention.FAILURE)


def _highlights(facts: WeatherFacts, locale: Locale) -> Iterator[Opening]:
    """What matters that day, the most pressing first, but for the hazards that lead the card."""
    ahead, told = facts.summary_ahead, {danger.threat for danger in facts.dangers}
    is_icy = advice.is_icy(facts.ahead, facts.forecast)
    if advice.snow(facts) is Judgement.YES:
        yield wet.snow(facts, locale)
    falls = [hour for hour in facts.ahead if hour.is_wet]
    if advice.umbrella(facts) is Judgement.YES and not (falls and all(hour.is_snowy for hour in falls)):
        yield wet.umbrella(facts, locale)
    if is_icy or advice.frost(ahead) is Judgement.YES:
        yield outdoors.frost(facts, locale)
    is_hot = max(ahead.hottest_felt or 0, ahead.high or 0) >= thresholds.HEAT
    if is_hot and not told & {Threat.HEAT, Threat.FELT_HEAT}:
        yield overview.hot(facts, locale)
    if (ahead.gusts or 0) >= thresholds.WIND and Threat.GUSTS not in told:
        yield overview.wind(facts, locale)
    high, before = facts.summary.high, facts.forecast.day(facts.period.start.date() - DAY).summary.high
    if high is not None and before is not None and abs(high - before) >= thresholds.BIG_CHANGE:
        yield comparisons.versus_day_before(facts, locale)
    is_foggy = any(hour.code in codes.FOG and hour.start.hour in advice.WAKING for hour in facts.ahead)
    if is_foggy and Threat.FOG not in told:
        yield overview.fog(facts, locale)
    if (ahead.uv or 0) >= thresholds.UV_STRONG:
        yield outdoors.sunscreen(facts, locale)
