"""The card for air quality."""

from collections.abc import Sequence
from dataclasses import replace

from agent.chat import Card, Link
from agent.domain.period import Grain
from agent.domain.question import Focus
from agent.domain.weather.air import Air, AirHour, Index
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import hour_before
from agent.languages.locale import Locale, translatable
from agent.replies.units import whole
from agent.replies.weather import layout
from agent.replies.weather.sentences import cannot_tell, line, stated
from agent.replies.weather.timing import around, when

CAMS = Link("CAMS", "https://atmosphere.copernicus.eu/")

_NAMES = {Index.US: translatable("US AQI {index}"), Index.EUROPEAN: translatable("European AQI {index}")}
_BANDS = {
    Index.US: (
        translatable("good"), translatable("moderate"), translatable("unhealthy for sensitive people"),
        translatable("unhealthy"), translatable("very unhealthy"), translatable("hazardous"),
    ),
    Index.EUROPEAN: (
        translatable("good"), translatable("fair"), translatable("moderate"),
        translatable("poor"), translatable("very poor"), translatable("extremely poor"),
    ),
}  # fmt: skip
_ICONS = {Index.US: "🟢🟡🟠🔴🟣🟤", Index.EUROPEAN: "🟢🟢🟡🟠🔴🟣"}
# By colour, since the two indices call for the same care at different bands.
_CARE = {
    "🟠": translatable("People with heart or lung trouble, children and the old should go easy outdoors."),
    "🔴": translatable("Cut down on exercise outdoors, and consider a mask."),
    **dict.fromkeys("🟣🟤", translatable("Stay indoors if you can, and wear a mask outside.")),
}
_PLANTS = {
    "alder": translatable("alder"),
    "birch": translatable("birch"),
    "grass": translatable("grass"),
    "mugwort": translatable("mugwort"),
    "olive": translatable("olive"),
    "ragweed": translatable("ragweed"),
}


def air_card(facts: WeatherFacts, air: Air, locale: Locale) -> Card:
    hours = _hours(facts, air)
    # Pollen is modelled for the same area as the European index is meant for.
    in_europe = any(hour.grass is not None and hour.european_aqi is not None for hour in hours)
    index = Index.EUROPEAN if in_europe or all(hour.us_aqi is None for hour in hours) else Index.US
    worst = _worst(hours, index)
    if worst is None:
        headline, icon = cannot_tell(locale, when(facts, locale)), ""
        lines = [_particles(hours[0])] if hours else []
    else:
        reading = index.of(worst) or 0
        band = index.band(reading)
        figure = locale.say(_NAMES[index], index=whole(reading))
        if any(index.of(hour) != reading for hour in hours):
            figure = locale.say(
                "{reading} at worst, {times}", reading=figure, times=around(worst.start, facts, locale)
            )
        quality = locale.say(_BANDS[index][band])
        verdict = locale.say("the air {when} is {quality}", when=when(facts, locale), quality=quality)
        headline, icon = stated(locale, verdict, figure), _ICONS[index][band]
        lines = [
            *_readings(facts, hours, worst, index, locale),
            "" if facts.focus is Focus.POLLEN else _pollen(hours, locale),
            locale.say(_CARE.get(icon, "")),
        ]
        if locale.formats["expects_china_aqi"] or facts.place.zone in ("Asia/Shanghai", "Asia/Urumqi"):
            lines.append(locale.say("A model's estimate; this index is not China's AQI."))
    if facts.focus is Focus.POLLEN:
        headline, lines = _pollen_answer(facts, hours, locale), [headline, *lines]
    title = layout.title(facts, locale, icon)
    return air_credited(
        layout.card(headline, title, lines + layout.caveats(facts, locale), air.credit, locale), locale
    )


def air_credited(card: Card, locale: Locale) -> Card:
    credit = locale.say("Air data by {model} and {source}", model=CAMS.label, source=card.links[0].label)
    return replace(card, credit=credit, links=(CAMS, *card.links))


def _hours(facts: WeatherFacts, air: Air) -> Sequence[AirHour]:
    period = facts.period
    if facts.is_instant:
        return list(filter(None, [air.at(period.start)]))
    if facts.is_under_way:
        return air.hours(hour_before(facts.now), period.end)
    return air.hours(hour_before(period.start) if period.grain is Grain.HOURS else period.start, period.end)


def _worst(hours: Sequence[AirHour], index: Index) -> AirHour | None:
    known = (hour for hour in hours if index.of(hour) is not None)
    return max(known, key=lambda hour: index.of(hour) or 0, default=None)


def _readings(
    facts: WeatherFacts, hours: Sequence[AirHour], worst: AirHour, index: Index, locale: Locale
) -> list[str]:
    if facts.period.grain is Grain.DAYS:
        days = dict.fromkeys(hour.start.date() for hour in hours)
        peaks = (_worst([hour for hour in hours if hour.start.date() == day], index) for day in days)
        return [_row(locale.day(peak.start), peak, index, locale) for peak in peaks if peak]
    other = worst.us_aqi if index is Index.EUROPEAN else None
    lines = [
        line(_particles(worst), None if other is None else locale.say(_NAMES[Index.US], index=whole(other)))
    ]
    if facts.is_under_way and worst is not hours[0] and index.of(hours[0]) is not None:
        lines.append(_row(locale.say("right now"), hours[0], index, locale))
    return lines


def _row(label: str, hour: AirHour, index: Index, locale: Locale) -> str:
    reading = index.of(hour) or 0
    quality = locale.say(_BANDS[index][index.band(reading)])
    return layout.labelled(label, locale, quality, f"AQI {whole(reading)}", _particle("PM2.5", hour.pm2_5))


def _particles(hour: AirHour) -> str:
    return line(_particle("PM2.5", hour.pm2_5), _particle("PM10", hour.pm10))


def _particle(name: str, reading: float | None) -> str | None:
    return None if reading is None else f"{name} {whole(reading)} μg/m³"


def _pollen_answer(facts: WeatherFacts, hours: Sequence[AirHour], locale: Locale) -> str:
    if all(getattr(hour, plant) is None for hour in hours for plant in _PLANTS):
        return locale.say("I have no pollen figures for this: they cover only Europe, in the pollen season.")
    time = when(facts, locale)
    if counts := _counts(hours, locale):
        return stated(
            locale, locale.say("pollen {when}", when=time), locale.say("{counts} grains/m³", counts=counts)
        )
    return stated(locale, locale.say("no pollen {when}", when=time))


def _pollen(hours: Sequence[AirHour], locale: Locale) -> str:
    counts = _counts(hours, locale)
    return counts and locale.say("Pollen: {counts} grains/m³", counts=counts)


def _counts(hours: Sequence[AirHour], locale: Locale) -> str:
    peaks = {name: max(getattr(hour, plant) or 0 for hour in hours) for plant, name in _PLANTS.items()}
    counts = [f"{locale.say(name)} {whole(peak)}" for name, peak in peaks.items() if whole(peak)]
    return locale.listing(counts) if counts else ""
