"""The same sources always give the same files."""

import argparse
import json
import sqlite3
from contextlib import closing
from importlib import resources
from itertools import groupby
from pathlib import Path

from agent.sources.places.gazetteer import BUNDLED, NOTABLE_WEIGHT, SCHEMA, STEPS_PER_DEGREE
from agent.sources.places.ranking import NameRole
from agent.sources.places.spelling import key_of
from agent.sources.places.zones import ZONE_CITIES
from scripts.build_gazetteer.airports import add_airports
from scripts.build_gazetteer.areas import sum_up_areas
from scripts.build_gazetteer.china import add_divisions, pinyin
from scripts.build_gazetteer.chinese_names import choose_chinese_names, is_everyday
from scripts.build_gazetteer.curation import Curation, read_corrections
from scripts.build_gazetteer.destinations import add_destinations
from scripts.build_gazetteer.entries import Feature
from scripts.build_gazetteer.geonames import ENGLISH_SPEAKING, read_world
from scripts.build_gazetteer.names import Index, index_names
from scripts.build_gazetteer.translations import LANGUAGES, translate, zone_city


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.build_gazetteer", description=__doc__)
    parser.add_argument("--into", type=Path, help="write to this folder instead of the source tree")
    folder = parser.parse_args().into
    database, cities = (folder / path.name if folder else path for path in (BUNDLED, ZONE_CITIES))

    world, corrections = read_world(), read_corrections()
    add_divisions(world, corrections["divisions"])
    choose_chinese_names(world)
    curation = Curation(world, corrections)
    kept = curation.apply()
    sum_up_areas(world)
    areas = [area for area in world.areas if area.seat]
    kept.update(area.seat for area in areas if area.seat)
    kept |= add_destinations(world, curation)
    towns = [town for town in world.towns if town in kept or _is_worth_its_space(town)]
    translate(towns, areas, curation)
    index = index_names(towns, areas, curation.meanings())
    airports = add_airports(towns, index)

    _write_database(database, [*towns, *areas, *airports], index)
    _write_zone_cities(cities, towns)
    print(f"{database}: {len(towns):,} towns, {len(areas):,} areas, {len(airports):,} airports")


def _is_worth_its_space(town: Feature) -> bool:
    """The online geocoder finds the rest, but it is weak in Chinese."""
    smallest = 1000 if town.country_code in {*ENGLISH_SPEAKING, "CN"} else 5000
    is_famous = len(town.alternates) >= 20
    return town.population >= smallest or is_famous or (town.zh is not None and town.population >= 2000)


def _write_database(path: Path, entries: list[Feature], index: Index) -> None:
    places = {
        entry.id: (
            entry.id, entry.en, _json(entry.shown) if entry.shown else None,
            round(entry.latitude * STEPS_PER_DEGREE), round(entry.longitude * STEPS_PER_DEGREE),
            entry.zone, entry.population,
            *(other and other.id for other in (entry.country, entry.region, entry.parent, entry.seat)),
            " ".join(entry.zones) or None,
        )
        for entry in reversed(entries)  # GeoNames lists a few places as both town and area; the town is kept
    }  # fmt: skip
    names = {
        # Two figures are all that ranking needs, and they compress better.
        (key, entry.id): (key, entry.id, role, int(float(f"{weight:.2g}")))
        for key, holders in index.items()
        for entry, (role, weight) in reversed(holders.items())
    }
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SCHEMA)
        db.executemany(f"INSERT INTO places VALUES ({', '.join('?' * 12)})", sorted(places.values()))
        db.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", sorted(names.values()))
        db.executemany("INSERT INTO notable_names VALUES (?, ?)", _notable_names(index))
        db.executemany("INSERT INTO sounds VALUES (?, ?)", _sounds())
        db.commit()
        path.unlink(missing_ok=True)
        db.execute("VACUUM INTO ?", (str(path),))


def _json(names: dict[str, str]) -> str:
    return json.dumps(names, ensure_ascii=False, separators=(",", ":"))


def _notable_names(index: Index) -> list[tuple[int, str]]:
    notable = [
        key
        for key, holders in sorted(index.items(), key=lambda item: (len(item[0]), item[0]))
        if key[0].isalnum()
        if any(role is NameRole.MAIN and weight >= NOTABLE_WEIGHT for role, weight in holders.values())
    ]
    return [(length, "\n".join(keys)) for length, keys in groupby(notable, key=len)]


def _sounds() -> list[tuple[str, str]]:
    """Without a final g, which many people neither say nor type."""
    everyday = filter(is_everyday, map(chr, range(0x4E00, 0xA000)))
    return [(character, pinyin(character).lower().removesuffix("g")) for character in everyday]


def _write_zone_cities(path: Path, towns: list[Feature]) -> None:
    """The city in each IANA zone's name, by language."""
    by_name = {(town.zone, key_of(town.en)): town for town in sorted(towns, key=lambda town: town.population)}
    lines = []
    for zone in sorted(resources.files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()):
        city = zone.rpartition("/")[2].replace("_", " ")
        town = by_name.get((zone, key_of(city)))
        names = {code: name for code in ("zh", *LANGUAGES) if (name := zone_city(zone, code))}
        names |= town.shown if town else {}
        if names and "/" in zone and not zone.startswith("Etc/"):
            lines.append(f'"{zone}": {_json({"en": town.en if town else city} | names)}')
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
