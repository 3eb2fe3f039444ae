"""One card for all of a person's places."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.chat import Card
from agent.domain.period import Grain
from agent.domain.place import HIDDEN_HOME, Place
from agent.domain.weather.facts import WeatherFacts
from agent.languages.locale import Locale
from agent.replies.weather import layout
from agent.replies.weather.dangers import danger_line, dangers_credited
from agent.replies.weather.official import with_official
from agent.replies.weather.sentences import line
from agent.replies.weather.timing import dated


@dataclass(frozen=True)
class Whereabouts:
    name: str
    place: Place
    facts: WeatherFacts | None  # none in an outage


def everyone_card(everyone: Sequence[Whereabouts], locale: Locale) -> Card:
    found = [one.facts for one in everyone if one.facts]
    dangers = [
        layout.labelled(one.name, locale, danger)
        for one in everyone
        if one.facts and (danger := danger_line(one.facts, locale))
    ]
    rows = [_row(one, found[0], locale) for one in everyone]
    caveats = dict.fromkeys(caveat for facts in found for caveat in layout.caveats(facts, locale))
    headline = "\n".join(dangers) or locale.say("Everyone's weather")
    card = layout.card(headline, dated(found[0], locale), [*rows, *caveats], found[0].forecast.credit, locale)
    return with_official(dangers_credited(card, found, locale), found, locale)


def _row(one: Whereabouts, first: WeatherFacts, locale: Locale) -> str:
    town = None if one.place.reference == HIDDEN_HOME else locale.name(one.place.name)
    if (facts := one.facts) is None:
        return line(one.name, town, locale.say("no forecast"))
    # Elsewhere it may be another date already.
    day = None if dated(facts, locale) == dated(first, locale) else dated(facts, locale)
    label = line(one.name, town, locale.clock(facts.now), day)
    return layout.row(label, facts.summary, locale, is_day=facts.period.grain is Grain.DAY)
