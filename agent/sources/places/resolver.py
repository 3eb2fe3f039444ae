"""Whatever a person calls a place, into the one place that they mean."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from agent.domain.errors import AmbiguousPlace, ServiceUnreachable, UnknownPlace
from agent.domain.folding import fold, has_han
from agent.domain.place import Name, Place, distinct
from agent.domain.position import Position, zone_at
from agent.domain.sources import Geocoder
from agent.languages import SOURCE_LANGUAGE
from agent.sources.places.coordinates import is_postcode, read_position
from agent.sources.places.gazetteer import Gazetteer
from agent.sources.places.online import OnlinePlaces, SearchHit
from agent.sources.places.qualifiers import lies_around, readings
from agent.sources.places.ranking import (
    MAX_CHOICES,
    SAME_AREA_KM,
    Anchor,
    Candidate,
    contenders_near,
    heaviest_first,
    kilometres,
    runner_up,
)
from agent.sources.places.spelling import MAX_NAME_LENGTH, key_of, words_of
from agent.sources.places.words import by_language, listed, phrase

_REFERENCE = re.compile(r"#([0-9]{1,10})")
_POSTCODE_TAIL = re.compile(r"(?<=[A-Z0-9]{2}) ?[0-9][A-Z][A-Z0-9]$|(?<=[0-9]{4})(-[0-9]+| ?[A-Z]{2})$")
_COMMAS = re.compile(r"[,，、(（]")
_NEAR_KM = 50
_OTHER_CLOCK_KM = 1500
_SETTLED_WEIGHT = 10_000  # a lighter town may have namesakes of its own size that only the geocoder knows
_SETTLED_ABROAD_WEIGHT = 50_000  # and abroad, it may lose to a village near home
_HAMLET_WEIGHT = 1_000
_MAX_SEARCHES = 3
_MAX_SUGGESTIONS = 3
_SECOND_OPINION_SECONDS = 2
_FAMILIAR_WEIGHT = 1_000_000  # in capitals, the name of such a town is still no airport's code


@dataclass(frozen=True)
class Resolution:
    place: Place
    runner_up: Place | None = None  # a namesake that may have been meant instead
    is_doubtful: bool = False  # that namesake was nearly as likely
    is_among_others: bool = False  # other places of the conversation had a say


@dataclass(frozen=True)
class Surroundings:
    """What a conversation says about the namesake that is meant."""

    places: tuple[str, ...] = ()  # its other places, by name or reference
    is_about_clocks: bool = False  # nobody asks what time it is in the next town


class Places:
    def __init__(self, gazetteer: Gazetteer, geocoder: Geocoder) -> None:
        self._gazetteer = gazetteer
        self._geocoder = geocoder

    async def resolve(self, text: str, near: Place | None = None, language: str = SOURCE_LANGUAGE) -> Place:
        return (await self.choose(text, near, language)).place

    async def choose(
        self,
        text: str,
        near: Place | None = None,
        language: str = SOURCE_LANGUAGE,
        around: Surroundings | None = None,
    ) -> Resolution:
        """`near` is the person's home, which ranks namesakes, and `language` is the one that they read.

        Raises UnknownPlace, AmbiguousPlace, or ServiceUnreachable when only the geocoder could tell.
        """
        typed = " ".join(text.split())
        typed = dict(by_language("aliases")).get(language, {}).get(fold(typed), typed)
        search = _PlaceSearch(self._gazetteer, self._geocoder, near, language, around or Surroundings())
        return await search.resolve(typed)


class _PlaceSearch:
    """The search for one person's place."""

    def __init__(
        self,
        gazetteer: Gazetteer,
        geocoder: Geocoder,
        home: Place | None,
        language: str,
        around: Surroundings,
    ) -> None:
        self._gazetteer = gazetteer
        self._online = OnlinePlaces(gazetteer, geocoder, language)
        self._language = language
        self._home = home
        self._around = around

    async def resolve(self, typed: str) -> Resolution:
        if len(typed) > MAX_NAME_LENGTH or not words_of(typed) or key_of(typed) in listed("too_wide"):
            raise UnknownPlace(typed[:MAX_NAME_LENGTH])
        if reference := _REFERENCE.fullmatch(typed):
            place = self._gazetteer.place(int(reference[1])) or await self._online.by_id(int(reference[1]))
            if place is None:
                raise UnknownPlace(typed)
            return Resolution(place)
        if is_postcode(typed):
            return await self._by_postcode(typed)
        if position := read_position(typed):
            return Resolution(await self._on_earth(typed, position))
        return await self._named(typed)

    async def _by_postcode(self, typed: str) -> Resolution:
        """Resolve a postcode.

        Many countries use the same codes, and only a home says which is meant.
        """
        whole = fold(typed).upper()
        # For several countries the geocoder holds only the first part.
        for code in dict.fromkeys((whole, _POSTCODE_TAIL.sub("", whole))):
            hits = [hit for hit in await self._online.search(code) if _is_called(hit, {key_of(code)})]
            if hits:
                break
        else:
            raise UnknownPlace(typed)
        largest: dict[int | None, Candidate] = {}
        for candidate in _candidates(hits):
            largest.setdefault(candidate.country, candidate)
        found = list(largest.values())[:MAX_CHOICES]
        at_home = [
            one for country, one in largest.items() if self._home and country == self._country_of(self._home)
        ]
        return Resolution(_only(typed, await self._places(at_home or found, hits)))

    def _country_of(self, place: Place) -> int | None:
        named = self._gazetteer.named(key_of(place.country.en)) if place.country else ()
        return next((area.id for area in named if area.is_area and area.country is None), None)

    def _anchors_at(self, *places: Place | None) -> list[Anchor]:
        least_km = _OTHER_CLOCK_KM if self._around.is_about_clocks else SAME_AREA_KM
        return [Anchor(one.latitude, one.longitude, self._country_of(one), least_km) for one in places if one]

    @cached_property
    def _anchors(self) -> list[Anchor]:
        """The home, and those of the other places that the gazetteer and the home leave no question about."""
        home, others = self._anchors_at(self._home), []
        for name in self._around.places:
            if reference := _REFERENCE.fullmatch(name):
                others.append(int(reference[1]))
            elif len(tied := contenders_near(self._known(name), home)) == 1:
                others.append(tied[0].id)
        return home + self._anchors_at(*map(self._gazetteer.place, others))

    async def _on_earth(self, typed: str, position: Position) -> Place:
        if position.is_on_earth:
            return await self._at(position)
        swapped = Position(position.longitude, position.latitude)  # Chinese maps put the longitude first
        raise UnknownPlace(typed, (await self._at(swapped),) if swapped.is_on_earth else ())

    async def _at(self, position: Position) -> Place:
        zone = await asyncio.to_thread(zone_at, position)
        spot = Place(position.reference, Name(position.label), position.latitude, position.longitude, zone)
        town = self._gazetteer.nearest(position.latitude, position.longitude)
        if town is None or kilometres(town, position) > _NEAR_KM:
            return spot
        return replace(spot, name=phrase("near", town.name), region=town.region, country=town.country)

    def _known(self, typed: str) -> list[Candidate]:
        """What the gazetteer has. Capitals may be a code: a country's or state's, or else an airport's."""
        named = [*self._gazetteer.matches(typed), *self._gazetteer.translated(typed, self._language)]
        if not typed.isupper():
            return named
        areas, airport = self._gazetteer.coded(typed), self._gazetteer.airport(typed)
        if airport is None or areas:
            return named or areas
        others = (match for match in named if match.id != airport.parent)  # "LAX" also stands for its city
        return (
            named if any(match.is_area or match.weight >= _FAMILIAR_WEIGHT for match in others) else [airport]
        )

    async def _named(self, typed: str) -> Resolution:
        known = self._known(typed)
        if known and not self._may_have_rivals(typed, known):
            return await self._settle(typed, contenders_near(known, self._anchors), known, [])
        try:
            async with asyncio.timeout(_SECOND_OPINION_SECONDS if known else None):
                exact, others = await self._search(typed)
        except (ServiceUnreachable, TimeoutError):
            if not (known or self._suggestions(typed)):
                raise
            exact, others = [], []

        namesakes = [*known, *(hit.candidate for hit in exact)]
        if not namesakes and (airport := self._gazetteer.airport(typed)):
            namesakes = [airport]  # its code, in small letters
        tied = contenders_near(namesakes, self._anchors)
        if not tied:
            suggested = self._suggestions(typed) or await self._places(
                _candidates(others)[:_MAX_SUGGESTIONS], others
            )
            raise UnknownPlace(typed, distinct(suggested))
        if tied[0].weight < _HAMLET_WEIGHT:
            # "Everest" is a hamlet in Kansas, but few would mean it.
            landmarks = [hit for hit in others if hit.result.is_landmark and _mentions(hit, typed)]
            tied = [*_candidates(landmarks)[:2], *tied][:MAX_CHOICES]
        return await self._settle(typed, tied, namesakes, [*exact, *others])

    async def _settle(
        self, typed: str, tied: Sequence[Candidate], namesakes: Sequence[Candidate], hits: Sequence[SearchHit]
    ) -> Resolution:
        place = _only(typed, await self._places(tied, hits))
        rival = runner_up(namesakes, tied[0], self._anchors)
        # One that only the geocoder knows is too small to be worth another request.
        if (
            rival
            and (other := self._gazetteer.place(rival.candidate.id))
            and len(distinct((place, other))) > 1
        ):
            return Resolution(place, other, rival.is_close)
        return Resolution(place)

    def _may_have_rivals(self, typed: str, known: Sequence[Candidate]) -> bool:
        best = heaviest_first(known)[0]
        is_bare_town = not best.is_area and best in self._gazetteer.named(key_of(typed))
        is_abroad = self._home is not None and best.country != self._country_of(self._home)
        return is_bare_town and best.weight < (_SETTLED_ABROAD_WEIGHT if is_abroad else _SETTLED_WEIGHT)

    async def _search(self, typed: str) -> tuple[list[SearchHit], list[SearchHit]]:
        """Hits within the qualifiers: those with the very name, and the others."""
        others: list[SearchHit] = []
        for name, qualifiers in list(dict.fromkeys(self._splits(typed)))[:_MAX_SEARCHES]:
            hits = [
                hit
                for hit in await self._online.search(name)
                if all(self._is_within(hit, qualifier) for qualifier in qualifiers)
            ]
            spellings = {key_of(name), *(key_of(name) + title for title in listed("titles"))}
            exact = [hit for hit in hits if _is_called(hit, spellings)]
            others += [hit for hit in hits if hit not in exact]
            if exact:
                return exact, others
        return [], others

    def _splits(self, typed: str) -> Iterator[tuple[str, tuple[str, ...]]]:
        """A name to send and its qualifiers, likeliest first. The geocoder reads no qualifier itself."""
        first, *rest = (part.strip(" .。?？!！)）") for part in _COMMAS.split(typed) if words_of(part))
        if has_han(first):
            first = fold(first)  # the geocoder's Chinese names are simplified
        yield first, tuple(rest)
        if rest and self._is_known(first, areas_only=True):
            yield rest[-1], (first, *rest[:-1])
        if has_han(first):
            cuts = [(first[cut:].strip(), first[:cut]) for cut in range(len(first) - 2, 1, -1)]
        else:
            cuts = [(first[:cut], first[cut:]) for cut in reversed(range(len(first))) if first[cut] == " "]
        for name, qualifier in cuts:
            if self._is_known(qualifier, areas_only=not has_han(first)):
                head, _, last = name.rpartition(" ")
                yield head if head and last in listed("links_before") else name, (qualifier, *rest)
        if len(first) > 2 and first[-1] in listed("titles"):
            yield first[:-1], tuple(rest)

    def _is_known(self, qualifier: str, *, areas_only: bool) -> bool:
        return any(
            not areas_only or all(any(meaning.is_area for meaning in meanings) for meanings in reading)
            for reading in readings(words_of(qualifier), self._gazetteer.named)
        )

    def _is_within(self, hit: SearchHit, qualifier: str) -> bool:
        return key_of(qualifier) in hit.area_keys or any(
            all(lies_around(hit.candidate, meanings) for meanings in reading)
            for reading in readings(words_of(qualifier), self._gazetteer.named)
        )

    def _suggestions(self, typed: str) -> list[Place]:
        """Other spellings, or else the name where it does exist, for a qualifier that fits none of them."""
        found = self._gazetteer.near_misses(typed)
        if not found:
            bare = (self._gazetteer.matches(name) for name, qualifiers in self._splits(typed) if qualifiers)
            found = heaviest_first(next(filter(None, bare), []))
        likely = [match for match in found if match.weight * 100 > found[0].weight]
        return self._gazetteer.places(likely[:_MAX_SUGGESTIONS])

    async def _places(self, candidates: Sequence[Candidate], hits: Sequence[SearchHit]) -> list[Place]:
        hit_of = {hit.candidate.id: hit for hit in hits}

        async def place_of(candidate: Candidate) -> Place:
            return self._gazetteer.place(candidate.id) or await self._online.place(hit_of[candidate.id])

        return await asyncio.gather(*map(place_of, candidates))


def _candidates(hits: Sequence[SearchHit]) -> list[Candidate]:
    return heaviest_first(hit.candidate for hit in hits)


def _is_called(hit: SearchHit, keys: set[str]) -> bool:
    return not keys.isdisjoint(map(key_of, (hit.result.name, *hit.result.postcodes)))


def _mentions(hit: SearchHit, typed: str) -> bool:
    return f" {key_of(typed)} " in f" {key_of(hit.result.name)} "


def _only(typed: str, places: Sequence[Place]) -> Place:
    choices = distinct(places)
    if len(choices) > 1:
        raise AmbiguousPlace(typed, choices)
    return choices[0]
