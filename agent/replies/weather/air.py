"""The card for air quality."""

from collections.abc import Sequence
from dataclasses import replace

from agent.chat import Card, Link
from agent.language.query import Focus
from agent.period import Grain
from agent.replies.units import whole
from agent.replies.voice import Voice, translatable
from agent.replies.weather import layout
from agent.replies.weather.sentences import cannot_tell, line, stated
from agent.replies.weather.timing import around, when
from agent.weather.air import Air, AirHour, Index
from agent.weather.facts import WeatherFacts
from agent.weather.forecast import hour_before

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


def air_card(facts: WeatherFacts, air: Air, voice: Voice) -> Card:
    hours = _hours(facts, air)
    # Pollen is modelled for the same area as the European index is meant for.
    in_europe = any(hour.grass is not None and hour.european_aqi is not None for hour in hours)
    index = Index.EUROPEAN if in_europe or all(hour.us_aqi is None for hour in hours) else Index.US
    worst = _worst(hours, index)
    if worst is None:
        headline, icon = cannot_tell(voice, when(facts, voice)), ""
        lines = [_particles(hours[0])] if hours else []
    else:
        reading = index.of(worst) or 0
        band = index.band(reading)
        figure = voice.say(_NAMES[index], index=whole(reading))
        if any(index.of(hour) != reading for hour in hours):
            figure = voice.say(
                "{reading} at worst, {times}", reading=figure, times=around(worst.start, facts, voice)
            )
        quality = voice.say(_BANDS[index][band])
        verdict = voice.say("the air {when} is {quality}", when=when(facts, voice), quality=quality)
        headline, icon = stated(voice, verdict, figure), _ICONS[index][band]
        lines = [
            *_readings(facts, hours, worst, index, voice),
            "" if facts.focus is Focus.POLLEN else _pollen(hours, voice),
            voice.say(_CARE.get(icon, "")),
        ]
        if voice.language == "zh" or facts.place.zone in ("Asia/Shanghai", "Asia/Urumqi"):
            lines.append(voice.say("A model's estimate; this index is not China's AQI."))
    if facts.focus is Focus.POLLEN:
        headline, lines = _pollen_answer(facts, hours, voice), [headline, *lines]
    title = layout.title(facts, voice, icon)
    return air_credited(layout.card(headline, title, lines + layout.caveats(facts, voice), voice), voice)


def air_credited(card: Card, voice: Voice) -> Card:
    credit = voice.say("Air data by {model} and {source}", model=CAMS.label, source=layout.OPEN_METEO.label)
    return replace(card, credit=credit, links=(CAMS, layout.OPEN_METEO))


def _hours(facts: WeatherFacts, air: Air) -> Sequence[AirHour]:
    period = facts.period
    if facts.is_instant:
        return list(filter(None, [air.at(period.start)]))
    return air.hours(hour_before(facts.now) if facts.is_under_way else period.start, period.end)


def _worst(hours: Sequence[AirHour], index: Index) -> AirHour | None:
    known = (hour for hour in hours if index.of(hour) is not None)
    return max(known, key=lambda hour: index.of(hour) or 0, default=None)


def _readings(
    facts: WeatherFacts, hours: Sequence[AirHour], worst: AirHour, index: Index, voice: Voice
) -> list[str]:
    if facts.period.grain is Grain.DAYS:
        days = dict.fromkeys(hour.start.date() for hour in hours)
        peaks = (_worst([hour for hour in hours if hour.start.date() == day], index) for day in days)
        return [_row(voice.day(peak.start), peak, index, voice) for peak in peaks if peak]
    other = worst.us_aqi if index is Index.EUROPEAN else None
    lines = [
        line(_particles(worst), None if other is None else voice.say(_NAMES[Index.US], index=whole(other)))
    ]
    if facts.is_under_way and worst is not hours[0] and index.of(hours[0]) is not None:
        lines.append(_row(voice.say("right now"), hours[0], index, voice))
    return lines


def _row(label: str, hour: AirHour, index: Index, voice: Voice) -> str:
    reading = index.of(hour) or 0
    quality = voice.say(_BANDS[index][index.band(reading)])
    return layout.labelled(label, voice, quality, f"AQI {whole(reading)}", _particle("PM2.5", hour.pm2_5))


def _particles(hour: AirHour) -> str:
    return line(_particle("PM2.5", hour.pm2_5), _particle("PM10", hour.pm10))


def _particle(name: str, reading: float | None) -> str | None:
    return None if reading is None else f"{name} {whole(reading)} μg/m³"


def _pollen_answer(facts: WeatherFacts, hours: Sequence[AirHour], voice: Voice) -> str:
    if all(getattr(hour, plant) is None for hour in hours for plant in _PLANTS):
        return voice.say("I have no pollen figures for this: they cover only Europe, in the pollen season.")
    time = when(facts, voice)
    if counts := _counts(hours, voice):
        return stated(
            voice, voice.say("pollen {when}", when=time), voice.say("{counts} grains/m³", counts=counts)
        )
    return stated(voice, voice.say("no pollen {when}", when=time))


def _pollen(hours: Sequence[AirHour], voice: Voice) -> str:
    counts = _counts(hours, voice)
    return counts and voice.say("Pollen: {counts} grains/m³", counts=counts)


def _counts(hours: Sequence[AirHour], voice: Voice) -> str:
    peaks = {name: max(getattr(hour, plant) or 0 for hour in hours) for plant, name in _PLANTS.items()}
    counts = [f"{voice.say(name)} {whole(peak)}" for name, peak in peaks.items() if whole(peak)]
    return voice.listing(counts) if counts else ""
