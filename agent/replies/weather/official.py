"""How much a forecast's card says of official warnings."""

from collections.abc import Sequence

from agent.chat import Card
from agent.domain.question import Focus
from agent.domain.weather.facts import WeatherFacts
from agent.languages.locale import Locale
from agent.replies.warnings import WarningMention, with_warnings
from agent.replies.weather.dangers import ABOUT_DANGER, danger_first

# "No ice tomorrow" must not stand above a warning of freezing rain, however mild its level.
_COULD_DENY_A_WARNING = (*ABOUT_DANGER, Focus.FROST, Focus.SNOW, Focus.WIND, Focus.FOG, Focus.HOT, Focus.COLD)


def with_official(
    card: Card,
    group: Sequence[WeatherFacts],
    locale: Locale,
    mention: WarningMention = WarningMention.IN_FORCE,
) -> Card:
    if any(facts.focus in ABOUT_DANGER for facts in group):
        mention = WarningMention.ALWAYS
    elif any(facts.dangers for facts in group):
        mention = WarningMention.FAILURE
    reports = {facts.place: facts.official for facts in group if facts.official}
    any_leads = any(
        facts.focus in ABOUT_DANGER or not warning.is_over(facts.period.start)
        for facts in group
        if facts.official and facts.focus in _COULD_DENY_A_WARNING
        for warning in facts.official.warnings
    )
    return with_warnings(card, list(reports.values()), locale, mention, any_leads)


def with_dangers(card: Card, weather: WeatherFacts | None, locale: Locale) -> Card:
    """A card that is no forecast itself, led by the hazards and warnings of its place and time."""
    if weather is None:
        return card
    return with_official(danger_first(card, [weather], locale), [weather], locale)
