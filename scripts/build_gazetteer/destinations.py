"""Applies destinations.toml: places that people ask about more than their size suggests."""

import tomllib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from agent.domain.folding import has_han
from agent.sources.places.ranking import kilometres
from agent.sources.places.spelling import key_of
from scripts.build_gazetteer.curation import Curation
from scripts.build_gazetteer.entries import Atlas, Feature

_IDS = range(700_000_000, 800_000_000)  # far above those of GeoNames, and below the airports'
_WEIGHT = 200_000
_POPULATION = 20_000  # stands in where GeoNames lacks the place
_SAME_TOWN_KM = 12
_FURTHEST_KM = 250  # from the town that it is listed under: more is a slip in its position


def add_destinations(world: Atlas, curation: Curation) -> set[Feature]:
    """Returns them, since they are kept whatever their size."""
    listed = tomllib.loads(Path(__file__).with_name("destinations.toml").read_text(encoding="utf-8"))
    found = set()
    for address, names in listed["towns"].items():
        found.add(town := curation.find(address))
        _name(town, names)
    by_name = defaultdict(list)
    for town in world.towns:
        by_name[key_of(town.en)].append(town)
    for spot, names in _spots(listed["near"], curation):
        twins = (town for town in by_name[key_of(spot.en)] if kilometres(town, spot) <= _SAME_TOWN_KM)
        if (town := next(twins, spot)) is spot:
            world.towns.append(spot)
        town.parent = spot.parent if town.country_code == "TW" else town.parent
        _name(town, names)
        found.add(town)
    if len({town.id for town in found}) < len(found):
        raise SystemExit("Two places of destinations.toml have one id")
    return found


def _spots(listed: dict[str, dict[str, list]], curation: Curation) -> Iterator[tuple[Feature, str]]:
    for address, spots in listed.items():
        town = curation.find(address)
        for english, (latitude, longitude, names) in spots.items():
            spot = Feature(
                _IDS[zlib.crc32(f"{town.country_code}/{english}".encode()) % len(_IDS)],
                english,
                town.country_code,
                latitude=latitude,
                longitude=longitude,
                zone=town.zone,
                population=_POPULATION,
                country=town.country,
                region=town.region,
                parent=town,
            )
            if kilometres(spot, town) > _FURTHEST_KM:
                raise SystemExit(f"destinations.toml puts {english} far from {address}")
            yield spot, names


def _name(town: Feature, listed: str) -> None:
    names = list(filter(None, listed.split(", ")))
    if names and has_han(names[0]):
        town.alternates.append(town.zh or "")
        town.zh = names[0]
    town.names += names
    town.weight = max(town.weight, _WEIGHT)
