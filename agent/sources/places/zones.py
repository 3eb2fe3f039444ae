"""Zones that are asked for by name, as places: "PST", "UTC+8", "Asia/Tokyo", "eastern time"."""

import json
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path

from agent.domain.folding import fold
from agent.domain.place import Name, Place
from agent.sources.places.spelling import MAX_NAME_LENGTH, key_of
from agent.sources.places.words import by_language, pattern, phrase

ZONE_CITIES = Path(__file__).with_name("zone_cities.json")

_REFERENCE_LENGTH = 24
_OFFSET = re.compile(r"(?:utc|gmt) ?([-+−–]) ?([0-9]{1,2})(?::?([0-9]{2}))?")
# IANA has fixed zones for whole hours only. These keep the other offsets all year.
_STEADY_ZONES = {
    -570: "Pacific/Marquesas", 210: "Asia/Tehran", 270: "Asia/Kabul", 330: "Asia/Kolkata",
    345: "Asia/Kathmandu", 390: "Asia/Yangon", 525: "Australia/Eucla", 570: "Australia/Darwin",
}  # fmt: skip
_SEASONAL_OFFSETS = (-210, -150, 630, 765, 825)  # Newfoundland, southern Australia, the Chatham Islands


@dataclass(frozen=True)
class NamedZone:
    zone: str
    name: Name
    standard: str | None
    summer: str | None
    names: tuple[str, ...]
    cued: tuple[str, ...]


def zone_place(text: str, language: str = "en") -> Place | None:
    """A place that has a clock but no position. Passing its reference here gives it again.

    For an abbreviation, `stands_for` is that abbreviation; the reader's language settles "CST".
    """
    if len(text) > MAX_NAME_LENGTH:
        return None
    folded = " ".join(fold(text).split())
    if (minutes := _typed_offset(folded)) is not None:
        return _offset_place(minutes)
    if zone := _iana_names().get(folded.replace(" ", "_")):
        return clock_of(zone)
    key = key_of(folded).removeprefix("the ")
    bare = _without_zone_words(key)
    meanings = _spoken_names().get(key) or _spoken_names().get(bare)
    if not meanings:
        return _cued_names().get(bare) if bare != key else None
    claimed = dict(by_language("claimed_zones")).get(language, ())
    return next((place for place in meanings if place.zone in claimed), meanings[0])


def is_zone_name(text: str) -> bool:
    """Also for an offset that no zone keeps all year, or a part of it would be read as a time of day."""
    return zone_place(text) is not None or _typed_offset(fold(text)) in _SEASONAL_OFFSETS


def clock_of(zone: str) -> Place:
    """The place for an IANA zone, named after its city."""
    city = zone_city(zone)
    if city.en.startswith(("UTC", "GMT")):
        name = Name(offset_name(-(_typed_offset(city.en.lower()) or 0)))  # "Etc/GMT-8" is east of Greenwich
    elif zone == "Asia/Shanghai":
        name = named_zones()[zone].name
    else:
        name = phrase("zone_of_city", city)
    return _place(_short(zone), name, zone)


def zone_city(zone: str) -> Name:
    return Name(**_zone_cities().get(zone, {"en": zone.rpartition("/")[2].replace("_", " ")}))


def other_meanings(place: Place) -> tuple[Name, ...]:
    """The zones that share the abbreviation which this place was asked for by."""
    meanings = _spoken_names().get(key_of(place.stands_for.en), []) if place.stands_for else []
    return tuple(other.name for other in meanings if other.zone != place.zone)


def offset_name(minutes: int) -> str:
    """As in "UTC+8" and "UTC-3:30"."""
    hours, rest = divmod(abs(minutes), 60)
    return f"UTC{'-' if minutes < 0 else '+'}{hours}{f':{rest:02}' if rest else ''}" if minutes else "UTC"


@cache
def named_zones() -> dict[str, NamedZone]:
    table = tomllib.loads(Path(__file__).with_name("zones.toml").read_text(encoding="utf-8"))
    return {zone: _named_zone(zone, seasons) for zone, seasons in table.items()}


def _named_zone(zone: str, seasons: dict[str, str]) -> NamedZone:
    rows = {code: zones[zone] for code, zones in by_language("zones") if zone in zones}
    names = {code: row["name"] for code, row in rows.items()}
    by_city = phrase("zone_of_city", zone_city(zone)) if zone in _zone_cities() else {}
    return NamedZone(
        zone,
        Name(**{**by_city, **names}),
        seasons.get("standard"),
        seasons.get("summer"),
        tuple(name for row in rows.values() for name in row.get("names", ())),
        (*names.values(), *(name for row in rows.values() for name in row.get("cued", ()))),
    )


def _place(reference: str, name: Name, zone: str, abbreviation: str | None = None) -> Place:
    return Place(reference, name, 0.0, 0.0, zone, stands_for=Name(abbreviation) if abbreviation else None)


def _named_place(named: NamedZone, abbreviation: str | None = None) -> Place:
    # The city keeps a reference from being read as a place's name, or as the abbreviation's other meaning.
    reference = f"{abbreviation or 'zone'}@{named.zone.rpartition('/')[2]}"
    return _place(reference, named.name, named.zone, abbreviation)


def _without_zone_words(text: str) -> str:
    return pattern("zone_words").sub("", text)


def _short(zone: str) -> str:
    """Old aliases such as "Japan" and "EST" get a prefix too, since as words they mean something else."""
    return zone if "/" in zone and len(zone) <= _REFERENCE_LENGTH else f"tz/{zone.rpartition('/')[2]}"


def _typed_offset(folded: str) -> int | None:
    if match := _OFFSET.fullmatch(_without_zone_words(folded)):
        sign, hours, minutes = match.groups("0")
        return (int(hours) * 60 + int(minutes)) * (1 if sign == "+" else -1) if int(minutes) < 60 else None
    for _, numbered in by_language("numbered_zone"):
        if match := re.fullmatch(numbered["pattern"], folded):
            hours, numbers = match["hours"], numbered["numbers"]
            if hours in numbers or hours.isdecimal():
                count = numbers.index(hours) + 1 if hours in numbers else int(hours)
                return count * (60 if match["east"] else -60)
    return None


def _offset_place(minutes: int) -> Place | None:
    is_whole = minutes % 60 == 0 and -12 * 60 <= minutes <= 14 * 60
    zone = f"Etc/GMT{-minutes // 60:+}" if is_whole else _STEADY_ZONES.get(minutes)
    if minutes == 0:
        return _named_place(named_zones()["UTC"])
    return _place(offset_name(minutes), Name(offset_name(minutes)), zone) if zone else None


@cache
def _iana_names() -> dict[str, str]:
    zones = resources.files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    return {name.lower(): zone for zone in zones for name in (zone, _short(zone)) if "/" in name}


@cache
def _spoken_names() -> dict[str, list[Place]]:
    index: dict[str, list[Place]] = {}
    for named in named_zones().values():
        for abbreviation in (named.standard, named.summer):
            if abbreviation:
                place = _named_place(named, abbreviation)
                index.setdefault(key_of(abbreviation), []).append(place)
                index[key_of(place.reference)] = [place]
        place = _named_place(named)
        index.update({key_of(name): [place] for name in (place.reference, *named.names)})
    return index


@cache
def _cued_names() -> dict[str, Place]:
    return {
        _without_zone_words(key_of(name)): _named_place(named)
        for named in named_zones().values()
        for name in named.cued
    }


@cache
def _zone_cities() -> dict[str, dict[str, str]]:
    return dict(json.loads(ZONE_CITIES.read_text(encoding="utf-8")))
