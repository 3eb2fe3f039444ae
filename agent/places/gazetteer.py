"""The bundled index of towns, regions and countries. `python -m scripts.build_gazetteer` writes it."""

import math
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.folding import has_han
from agent.places.coordinates import Position
from agent.places.place import Name, Place, distinct
from agent.places.qualifiers import Words, lies_in, qualified, readings
from agent.places.ranking import Candidate, Role, heaviest_first, kilometres
from agent.places.spelling import MAX_NAME_LENGTH, joined, key_of, words_of

BUNDLED = Path(__file__).with_name("gazetteer.db")
STEPS_PER_DEGREE = 10_000
NOTABLE_WEIGHT = 30_000  # lighter names are never offered as a correction

SCHEMA = f"""
CREATE TABLE places (
    id INTEGER PRIMARY KEY, en TEXT NOT NULL, zh TEXT,
    latitude INTEGER NOT NULL, longitude INTEGER NOT NULL, zone TEXT NOT NULL, population INTEGER NOT NULL,
    country INTEGER, region INTEGER, parent INTEGER,
    seat INTEGER, -- for a country or region, the town that stands for it
    zones TEXT
);
CREATE TABLE names (
    key TEXT, place INTEGER, role INTEGER NOT NULL, weight INTEGER NOT NULL, PRIMARY KEY (key, place)
) WITHOUT ROWID;
CREATE INDEX towns_by_latitude ON places (latitude / 1000) WHERE seat IS NULL;
CREATE INDEX notable_names ON names (length(key)) WHERE role = 0 AND weight >= {NOTABLE_WEIGHT};
"""

_CANDIDATES = """
SELECT id, weight, population, latitude, longitude, country, region, parent, role, seat
FROM names JOIN places ON id = place
"""
_TRIMMINGS = re.compile(
    r"^(city of|downtown|greater|metro) | (city|area|downtown)$|(市区|市中心|地区|[市区县镇])$"
)
_TRIMMED_POPULATION = 50_000  # "Nevada City" is not a way to say some small Nevada
_HAN_CORRECTION_POPULATION = 500_000  # half of a two-character name is little to go on


class Gazetteer:
    def __init__(self, path: Path = BUNDLED) -> None:
        self._db = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self.named = lru_cache(maxsize=2048)(self._named)

    def close(self) -> None:
        self._db.close()

    def prominence(self, name: str) -> int | None:
        """The population of the best match; a tenth of it for a name that the place is not known by."""
        if not (matches := self.matches(name)):
            return None
        best = max(matches, key=lambda match: match.weight)
        return best.population // 10 if best.role is Role.ALTERNATE else best.population

    def is_qualifier(self, name: str) -> bool:
        return len(name) <= MAX_NAME_LENGTH and any(match.is_area for match in self.named(key_of(name)))

    def matches(self, name: str) -> list[Candidate]:
        """Every place that the whole text can mean, its qualifiers respected."""
        if len(name) > MAX_NAME_LENGTH:
            return []
        words = words_of(name)
        whole = [match for match in self.named(joined(words)) if match.weight and match.role is not Role.CODE]
        if any(match.role is Role.MAIN for match in whole):
            return whole
        return qualified(words, self.named) or whole

    def coded(self, code: str) -> list[Candidate]:
        return [match for match in self.named(key_of(code)) if match.role is Role.CODE]

    def place(self, place_id: int) -> Place | None:
        row = self._db.execute(
            "SELECT en, zh, latitude, longitude, zone, country, region, seat, zones FROM places WHERE id = ?",
            (place_id,),
        ).fetchone()
        if row is None:
            return None
        en, zh, latitude, longitude, zone, country_id, region_id, seat_id, zones = row
        reference, name = f"#{place_id}", Name(en, zh)
        if seat_id and (seat := self.place(seat_id)):
            return replace(seat, reference=reference, stands_for=name, zones=tuple((zones or "").split()))
        region, country = self.name(region_id), self.name(country_id)
        if region and any(other and region.en == other.en for other in (name, country)):
            region = None
        return Place(
            reference, name, latitude / STEPS_PER_DEGREE, longitude / STEPS_PER_DEGREE, zone, region, country
        )

    def places(self, candidates: Iterable[Candidate]) -> list[Place]:
        return [place for candidate in candidates if (place := self.place(candidate.id))]

    def name(self, place_id: int | None) -> Name | None:
        row = self._db.execute("SELECT en, zh FROM places WHERE id = ?", (place_id,)).fetchone()
        return Name(*row) if row else None

    def complete(self, prefix: str, limit: int) -> list[Place]:
        """Places for a name that is still being typed, likeliest first."""
        if len(prefix) > MAX_NAME_LENGTH:
            return []
        words = words_of(prefix)
        finished = [replace(match, weight=match.weight * 10) for match in self.matches(prefix)]
        found = heaviest_first([*finished, *self._starting(joined(words), limit * 4)])
        if len(found) < limit:
            found = heaviest_first([*found, *self._partly_qualified(words)])
        return list(distinct(self.places((found or self.near_misses(prefix))[: limit * 2]))[:limit])

    def near_misses(self, name: str) -> list[Candidate]:
        """Well-known places that are a slip of the finger away, closest first."""
        words = words_of(name)
        if found := self._similar(joined(words)):
            return found
        for cut in range(1, len(words)):
            for typed, rest in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                for reading in readings(rest, self.named):
                    similar = self._similar(joined(typed))
                    if found := [one for one in similar if all(lies_in(one, area) for area in reading)]:
                        return found
        return []

    def nearest(self, latitude: float, longitude: float) -> Place | None:
        """The closest town within 200 km."""
        position = Position(latitude, longitude)
        for reach in (20, 200):
            distances = [
                (kilometres(position, town), town_id) for town_id, town in self._towns_around(position, reach)
            ]
            if distances and min(distances)[0] <= reach:
                return self.place(min(distances)[1])
        return None

    def _named(self, key: str) -> tuple[Candidate, ...]:
        if found := self._candidates("WHERE key = ?", key):
            return found
        if key.startswith("the "):
            return self._candidates("WHERE key = ?", key.removeprefix("the "))
        if (trimmed := _TRIMMINGS.sub("", key)) != key:
            return self._candidates(
                "WHERE key = ? AND role = 0 AND seat IS NULL AND population >= ?",
                trimmed,
                _TRIMMED_POPULATION,
            )
        return ()

    def _candidates(self, condition: str, *values: object) -> tuple[Candidate, ...]:
        return tuple(
            Candidate(
                place_id, weight, population, north / STEPS_PER_DEGREE, east / STEPS_PER_DEGREE,
                country, region, parent, Role(role), seat is not None,
            )
            for place_id, weight, population, north, east, country, region, parent, role, seat
            in self._db.execute(_CANDIDATES + condition, values)
        )  # fmt: skip

    def _starting(self, prefix: str, limit: int) -> list[Candidate]:
        """A foreign or historic name is completed only once enough of it is there to be meant."""
        last_role = Role.ALTERNATE if len(prefix) >= 4 or has_han(prefix) else Role.MAIN
        heaviest = self._db.execute(
            """SELECT key, place FROM names WHERE key >= ?1 AND key < ?1 || char(1114111)
            AND role <= ?2 AND weight > ?3 ORDER BY weight DESC LIMIT ?4""",
            (prefix, last_role, 0 if prefix else 100 * NOTABLE_WEIGHT, limit),
        ).fetchall()
        return [found for row in heaviest for found in self._candidates("WHERE key = ? AND place = ?", *row)]

    def _partly_qualified(self, words: Words) -> Iterator[Candidate]:
        """Completions of "London, Ont" and "浙江杭"."""
        for cut in range(1, len(words)):
            if head := self.named(joined(words[:cut])):
                tail = self._starting(joined(words[cut:]), 200)
                yield from (town for town in head if town.weight and lies_in(town, tail))
                yield from (town for town in tail if lies_in(town, head))

    def _similar(self, key: str) -> list[Candidate]:
        chinese = has_han(key)
        if len(key) < (2 if chinese else 4):
            return []
        slips = 1 if chinese or len(key) < 7 else 2
        keys = self._db.execute(
            f"""SELECT DISTINCT key FROM names INDEXED BY notable_names
            WHERE role = 0 AND weight >= {NOTABLE_WEIGHT} AND length(key) BETWEEN ? AND ?""",
            (max(2, len(key) - slips), len(key) + slips),
        )
        close = process.extract(
            key, [row[0] for row in keys], scorer=OSA.distance, score_cutoff=slips, limit=200
        )
        smallest = _HAN_CORRECTION_POPULATION if chinese and len(key) == 2 else 0
        return heaviest_first(
            match
            for other, distance, _ in close
            if distance == close[0][1]
            for match in self.named(other)
            if match.role is Role.MAIN and match.weight >= NOTABLE_WEIGHT and match.population >= smallest
        )

    def _towns_around(self, position: Position, reach: float) -> Iterator[tuple[int, Position]]:
        north, span = position.latitude * STEPS_PER_DEGREE, reach / 111 * STEPS_PER_DEGREE
        width = span / max(math.cos(math.radians(position.latitude)), 0.01)
        rows = self._db.execute(
            """SELECT id, latitude, longitude FROM places WHERE seat IS NULL AND latitude / 1000 BETWEEN ?1 AND ?2
            AND min(abs(longitude - ?3), ?4 - abs(longitude - ?3)) <= ?5""",
            (
                (north - span) // 1000, (north + span) // 1000 + 1,
                position.longitude * STEPS_PER_DEGREE, 360 * STEPS_PER_DEGREE, width,
            ),
        )  # fmt: skip
        for town_id, latitude, longitude in rows:
            yield town_id, Position(latitude / STEPS_PER_DEGREE, longitude / STEPS_PER_DEGREE)
