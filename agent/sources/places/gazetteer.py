"""The bundled index of towns, regions, countries and airports. `scripts.build_gazetteer` writes it."""

import json
import math
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from agent.domain.folding import has_han
from agent.domain.place import Name, Place, distinct
from agent.domain.position import Position
from agent.sources.places.qualifiers import Words, lies_in, qualified, readings
from agent.sources.places.ranking import AIRPORT_IDS, Candidate, NameRole, heaviest_first, kilometres
from agent.sources.places.spelling import MAX_NAME_LENGTH, joined, key_of, words_of
from agent.sources.places.words import pattern

BUNDLED = Path(__file__).with_name("gazetteer.db")
AIRPORT_MARK = "@"  # starts a key that means an airport only beside a word for "airport"
STEPS_PER_DEGREE = 10_000
NOTABLE_WEIGHT = 30_000  # lighter names are never offered as a correction

SCHEMA = """
CREATE TABLE places (
    id INTEGER PRIMARY KEY, en TEXT NOT NULL,
    translations TEXT, -- a JSON object by language code, without those that `Name` would fall back on anyway
    latitude INTEGER NOT NULL, longitude INTEGER NOT NULL, zone TEXT NOT NULL, population INTEGER NOT NULL,
    country INTEGER, region INTEGER, parent INTEGER,
    seat INTEGER, -- for a country or region, the town that stands for it
    zones TEXT
);
CREATE TABLE names (
    key TEXT, place INTEGER, role INTEGER NOT NULL, weight INTEGER NOT NULL, PRIMARY KEY (key, place)
) WITHOUT ROWID;
CREATE TABLE notable_names (length INTEGER PRIMARY KEY, keys TEXT NOT NULL); -- one key a line
CREATE TABLE sounds (character TEXT PRIMARY KEY, pinyin TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX towns_by_latitude ON places (latitude / 1000) WHERE seat IS NULL;
"""

_CANDIDATES = """
SELECT id, weight, population, latitude, longitude, country, region, parent, role, seat
FROM names JOIN places ON id = place
"""
_MAX_WORDS = 30
_AREA_HANDICAP = 20  # or countries and provinces would crowd the towns out of a list of completions
_TRIMMED_POPULATION = 50_000  # "Nevada City" is not a way to say some small Nevada


class Gazetteer:
    def __init__(self, path: Path = BUNDLED) -> None:
        self._db = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self._db.execute("PRAGMA cache_size = -256")  # kB in place of 2 MB: the system caches the file too
        self.named = lru_cache(maxsize=2048)(self._named)
        self.place = lru_cache(maxsize=256)(self._place)

    def close(self) -> None:
        self._db.close()

    def prominence(self, name: str) -> int | None:
        """The population of the best match; a tenth of it for a name that the place is not known by.

        An airport has no population, and counts as a town of its weight.
        """
        if not (matches := self.matches(name)):
            return None
        best = max(matches, key=lambda match: match.weight)
        if best.is_airport:
            return best.weight
        return best.population // 10 if best.role is NameRole.ALTERNATE else best.population

    def is_qualifier(self, name: str) -> bool:
        return any(match.is_area for match in self.named(joined(_words_within_limit(name))))

    def matches(self, name: str) -> list[Candidate]:
        """Every place that the whole text can mean, its qualifiers respected."""
        words = _words_within_limit(name)
        whole = [
            match for match in self.named(joined(words)) if match.weight and match.role is not NameRole.CODE
        ]
        if any(match.role is NameRole.MAIN for match in whole):
            return whole
        return qualified(words, self.named) or whole

    def translated(self, name: str, language: str) -> tuple[Candidate, ...]:
        """What a name means in that language alone: "Island" in German, "Florencia" in Spanish."""
        return self._candidates("WHERE key = ?", local_key(language, key_of(name)))

    def coded(self, code: str) -> list[Candidate]:
        return [match for match in self.named(key_of(code)) if match.role is NameRole.CODE]

    def country(self, code: str) -> Name | None:
        """By its ISO code."""
        found = (match for match in self.named(key_of(code)) if match.is_area and match.country is None)
        return next((self.name(match.id) for match in found), None)

    def airport(self, code: str) -> Candidate | None:
        """By its IATA code, in any case."""
        if not re.fullmatch("[a-z]{3}", key := key_of(code)):
            return None
        return next(
            (one for one in self.named(AIRPORT_MARK + key) if one.id == AIRPORT_IDS[int(key, 36)]), None
        )

    def places(self, candidates: Iterable[Candidate]) -> list[Place]:
        return [place for candidate in candidates if (place := self.place(candidate.id))]

    def name(self, place_id: int | None) -> Name | None:
        row = self._db.execute("SELECT en, translations FROM places WHERE id = ?", (place_id,)).fetchone()
        return _name(*row) if row else None

    def complete(self, prefix: str, limit: int) -> list[Place]:
        """Places for a name that is still being typed, likeliest first."""
        if not (words := _words_within_limit(prefix)):
            return []
        started = self._starting(joined(words), limit * 4)
        # A foreign or historic name is offered only where it outweighs every main name.
        bar = max((match.weight for match in started if match.role is NameRole.MAIN), default=0)
        started = [
            replace(match, weight=match.weight // _AREA_HANDICAP) if match.is_area else match
            for match in started
            if match.role is NameRole.MAIN or match.weight > bar
        ]
        finished = [replace(match, weight=match.weight * 10) for match in self.matches(prefix)]
        found = heaviest_first([*finished, *started])
        if len(found) < limit:
            found = heaviest_first([*found, *self._partly_qualified(words)])
        return list(distinct(self.places((found or self.near_misses(prefix))[: limit * 2]))[:limit])

    def near_misses(self, name: str, *, same_initial: bool = False) -> list[Candidate]:
        """Well-known places that are a slip of the finger away, best known first.

        With `same_initial` the first letter is taken to be right, which is far quicker.
        """
        words = _words_within_limit(name)
        if found := self._similar(joined(words), same_initial):
            return found
        for cut in range(1, len(words)):
            for part, rest in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                if found := self._misspelt_part(joined(part), rest, same_initial):
                    return found
        return []

    def well_known(self, least_weight: int) -> list[Name]:
        """Best known first. It reads the whole index."""
        rows = self._db.execute(
            """SELECT en, translations FROM names JOIN places ON id = place
            WHERE role = ? AND weight >= ? GROUP BY id ORDER BY max(weight) DESC""",
            (NameRole.MAIN, least_weight),
        )
        return [_name(*row) for row in rows]

    def pronunciations(self) -> dict[str, str]:
        """The pinyin of each common Chinese character."""
        return dict(self._db.execute("SELECT character, pinyin FROM sounds"))

    def nearest(self, latitude: float, longitude: float, zone: str | None = None) -> Place | None:
        """The closest town within 200 km, of any zone unless one is given."""
        position = Position(latitude, longitude)
        for reach in (20, 200):
            distances = [
                (kilometres(position, town), town_id)
                for town_id, town in self._towns_around(position, reach, zone)
            ]
            if distances and min(distances)[0] <= reach:
                return self.place(min(distances)[1])
        return None

    def _place(self, place_id: int) -> Place | None:
        row = self._db.execute(
            """SELECT en, translations, latitude, longitude, zone, country, region, seat, zones
            FROM places WHERE id = ?""",
            (place_id,),
        ).fetchone()
        if row is None:
            return None
        en, translations, latitude, longitude, zone, country_id, region_id, seat_id, zones = row
        reference, name = f"#{place_id}", _name(en, translations)
        if seat_id and (seat := self.place(seat_id)):
            return replace(seat, reference=reference, stands_for=name, zones=tuple((zones or "").split()))
        region, country = self.name(region_id), self.name(country_id)
        if region and (f"{key_of(region.en)} ".startswith(f"{key_of(en)} ") or region == country):
            region = None  # it would add nothing, as in "Kyiv, Kyiv City"
        return Place(
            reference, name, latitude / STEPS_PER_DEGREE, longitude / STEPS_PER_DEGREE, zone, region, country
        )

    def _named(self, key: str) -> tuple[Candidate, ...]:
        if found := self._candidates("WHERE key = ?", key):
            return found
        bare = pattern("padding").sub("", key)
        if (airport := pattern("airport").sub("", bare)) != bare:
            return self._candidates("WHERE key = ?", AIRPORT_MARK + airport)
        if bare != key:
            return self._candidates("WHERE key = ?", bare)
        if (trimmed := pattern("trimmings").sub("", key)) != key:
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
                country, region, parent, NameRole(role), seat is not None,
            )
            for place_id, weight, population, north, east, country, region, parent, role, seat
            in self._db.execute(_CANDIDATES + condition, values)
        )  # fmt: skip

    def _starting(self, prefix: str, limit: int) -> list[Candidate]:
        heaviest = self._db.execute(
            """SELECT key, place FROM names WHERE key >= ?1 AND key < ?1 || char(1114111)
            AND role != ?2 AND weight > 0 ORDER BY weight DESC LIMIT ?3""",
            (prefix, NameRole.CODE, limit),
        ).fetchall()
        return [found for row in heaviest for found in self._candidates("WHERE key = ? AND place = ?", *row)]

    def _partly_qualified(self, words: Words) -> Iterator[Candidate]:
        """Completions of "London, Ont", and of an area with the start of its town."""
        for cut in range(1, len(words)):
            if head := self.matches(joined(words[:cut])):
                tail = [*self._starting(joined(words[cut:]), 100), *self.named(joined(words[cut:]))]
                yield from (town for town in head if lies_in(town, tail))
                yield from (town for town in tail if town.weight and lies_in(town, head))

    def _misspelt_part(self, part: str, rest: Words, same_initial: bool) -> list[Candidate]:
        """For "Springfeld, IL" and "London Ontaro": the rest is spelt right, and fits the correction."""
        if not (spelt_right := list(readings(rest, self.named))):
            return []
        similar = self._similar(part, same_initial)
        towns = (one for one in similar for areas in spelt_right if all(lies_in(one, area) for area in areas))
        within = (town for town in self.named(joined(rest)) if town.weight and lies_in(town, similar))
        return heaviest_first([*towns, *within])

    def _similar(self, key: str, same_initial: bool) -> list[Candidate]:
        # Few messages need a correction, and the library weighs megabytes.
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        chinese = has_han(key)
        if len(key) < (2 if chinese else 4):
            return []
        slips = 1 if chinese or len(key) < 7 else 2
        rows = self._db.execute(
            "SELECT keys FROM notable_names WHERE length BETWEEN ? AND ?",
            (max(2, len(key) - slips), len(key) + slips),
        )
        close = [
            (other, distance)
            for (lines,) in rows
            for other, distance, _ in process.extract(
                key,
                _keys_starting(key[0] if same_initial else "", lines),
                scorer=OSA.distance,
                score_cutoff=slips,
                limit=None,
            )
            # Half of a two-character name is too little to go on, unless the other half sounds right.
            if len(key) > 2 or self._pinyin(other) == self._pinyin(key)
        ]
        if chinese:  # typed by sound, so a slip is most likely a homophone
            sound = self._pinyin(key)
            close = [(other, distance) for other, distance in close if self._pinyin(other) == sound] or close
        least = min((distance for _, distance in close), default=0)
        return heaviest_first(
            match
            for other, distance in close
            if distance == least
            for match in self.named(other)
            if match.role is NameRole.MAIN and match.weight >= NOTABLE_WEIGHT
        )

    def _pinyin(self, key: str) -> list[tuple[str]]:
        query = "SELECT pinyin FROM sounds WHERE character = ?"
        return [self._db.execute(query, (character,)).fetchone() or (character,) for character in key]

    def _towns_around(
        self, position: Position, reach: float, zone: str | None
    ) -> Iterator[tuple[int, Position]]:
        north, span = position.latitude * STEPS_PER_DEGREE, reach / 111 * STEPS_PER_DEGREE
        width = span / max(math.cos(math.radians(position.latitude)), 0.01)
        rows = self._db.execute(
            """SELECT id, latitude, longitude FROM places
            WHERE seat IS NULL AND latitude / 1000 BETWEEN ?1 AND ?2 AND id NOT BETWEEN ?6 AND ?7
            AND min(abs(longitude - ?3), ?4 - abs(longitude - ?3)) <= ?5
            AND zone = coalesce(?8, zone)""",
            (
                (north - span) // 1000, (north + span) // 1000 + 1,
                position.longitude * STEPS_PER_DEGREE, 360 * STEPS_PER_DEGREE, width,
                AIRPORT_IDS[0], AIRPORT_IDS[-1], zone,
            ),
        )  # fmt: skip
        for town_id, latitude, longitude in rows:
            yield town_id, Position(latitude / STEPS_PER_DEGREE, longitude / STEPS_PER_DEGREE)


def local_key(language: str, key: str) -> str:
    return f"={language} {key}"


def _keys_starting(initial: str, lines: str) -> list[str]:
    """The lines are sorted, so those with one initial are cut out before any are split."""
    lines = f"\n{lines}\n"
    first, last = lines.find(f"\n{initial}"), lines.rfind(f"\n{initial}", 0, -1)
    return lines[first + 1 : lines.index("\n", last + 1)].split("\n") if first >= 0 else []


def _name(english: str, translations: str | None) -> Name:
    return Name(english, **json.loads(translations or "{}"))


def _words_within_limit(name: str) -> Words:
    """None of them, for text too long to be a name."""
    words = words_of(name) if len(name) <= MAX_NAME_LENGTH else ()
    return words if len(words) <= _MAX_WORDS else ()
