"""Which of several places with one name is meant."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Protocol

CLEAR_LEAD = 3  # a favourite weighs at least this many times as much as the next
SAME_AREA_KM = 30  # namesakes this close share their weather, so there is nothing to ask
MAX_CHOICES = 5
CLOSE_LEAD = 10  # a namesake that trails by less is worth offering
SURE_LEAD = 4  # and by less than this, the reply says which place was taken
NEARBY_KM = 400  # a day's drive: a favourite this near wins its tie with distant places
_SAME_TOWN_KM = 1
_REACH_KM, _FALL_OFF = 2000, 1.25  # an anchor doubles a weight at this distance, and does more nearer by
_SAME_COUNTRY = 2.5
_AREA_KM = 200  # an area is never nearer than this, since its position is only that of its seat
AIRPORT_IDS = range(800_000_000, 800_000_000 + 36**3)  # indexed by the IATA code, read in base 36


class NameRole(IntEnum):
    """What a name is to a place. The gazetteer stores these numbers."""

    MAIN = 0
    ALTERNATE = 1  # untagged in GeoNames: perhaps foreign, perhaps historic
    CODE = 2


class Located(Protocol):
    @property
    def latitude(self) -> float: ...

    @property
    def longitude(self) -> float: ...


@dataclass(frozen=True)
class Candidate:
    id: int
    weight: int  # how likely the name is to mean this place; 0 for a name that only qualifies others
    population: int
    latitude: float
    longitude: float
    country: int | None = None
    region: int | None = None
    parent: int | None = None  # a county, a prefecture, or the state that a territory is also addressed by
    role: NameRole = NameRole.MAIN
    is_area: bool = False

    @property
    def is_airport(self) -> bool:
        return self.id in AIRPORT_IDS


@dataclass(frozen=True)
class Anchor:
    """A place that makes those around it likelier: the home, or another place of the conversation."""

    latitude: float
    longitude: float
    country: int | None
    least_km: float = SAME_AREA_KM  # being nearer than this adds nothing

    def pull(self, candidate: Candidate) -> float:
        """What the candidate's weight is multiplied by."""
        distance = max(kilometres(self, candidate), self.least_km, _AREA_KM if candidate.is_area else 0)
        is_same_country = self.country == (candidate.country or candidate.id)
        return (1 + math.pow(_REACH_KM / distance, _FALL_OFF)) * (_SAME_COUNTRY if is_same_country else 1)


@dataclass(frozen=True)
class Rival:
    candidate: Candidate
    is_close: bool  # so likely that the choice was a guess


def kilometres(one: Located, other: Located) -> float:
    north, other_north = math.radians(one.latitude), math.radians(other.latitude)
    east = math.radians(one.longitude - other.longitude)
    haversine = (
        math.sin((north - other_north) / 2) ** 2
        + math.cos(north) * math.cos(other_north) * math.sin(east / 2) ** 2
    )
    return 2 * 6371 * math.asin(min(1.0, math.sqrt(haversine)))


def heaviest_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Each place once."""
    ranked: dict[int, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.weight):
        ranked.setdefault(candidate.id, candidate)
    return list(ranked.values())


def contenders(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The clear favourite alone, or the places that tie."""
    tied: list[Candidate] = []
    for candidate in heaviest_first(candidates):
        if len(tied) == MAX_CHOICES or (tied and candidate.weight * CLEAR_LEAD <= tied[0].weight):
            break
        if all(kilometres(candidate, other) > SAME_AREA_KM for other in tied):
            tied.append(candidate)
    return tied


def contenders_near(candidates: Sequence[Candidate], anchors: Sequence[Anchor]) -> list[Candidate]:
    """As `contenders`, with places raised by the anchors. It never turns a clear name into a question."""
    tied = contenders(_raised(candidates, anchors))
    if len(contenders(candidates)) == 1:
        return tied[:1]
    nearby = [one for one in tied if _is_within(NEARBY_KM, one, anchors)]
    return nearby if nearby and nearby[0] is tied[0] else tied


def runner_up(candidates: Sequence[Candidate], chosen: Candidate, anchors: Sequence[Anchor]) -> Rival | None:
    """The namesake that may have been meant instead: one nearly as likely, or the usual meaning.

    `chosen` has the weight that `contenders_near` gave it.
    """
    usual = next((one for one in heaviest_first(candidates) if one.id == chosen.id), chosen)
    rivals = [
        one
        for one in _raised(candidates, anchors)
        if one.role <= chosen.role and kilometres(one, chosen) > SAME_AREA_KM
        if one.weight * CLOSE_LEAD >= chosen.weight or one.weight * CLEAR_LEAD > usual.weight
    ]
    if not rivals:
        return None
    likeliest = rivals[0]
    is_nearby = _is_within(NEARBY_KM, likeliest, anchors)
    is_passed_over = is_nearby and not _is_within(NEARBY_KM, chosen, anchors)
    # Someone who names the town that they live in, or have just asked about, need not be told.
    is_evident = _is_within(_SAME_TOWN_KM, chosen, anchors) and not _is_within(
        _SAME_TOWN_KM, likeliest, anchors
    )
    if likeliest.weight * (CLOSE_LEAD if is_passed_over else SURE_LEAD) > chosen.weight and not is_evident:
        return Rival(likeliest, is_close=True)
    heaviest = next(one for one in heaviest_first(candidates) if one.id in {rival.id for rival in rivals})
    return Rival(likeliest if is_nearby else heaviest, is_close=False)


def _is_within(reach: float, candidate: Candidate, anchors: Sequence[Anchor]) -> bool:
    return any(kilometres(candidate, anchor) <= reach for anchor in anchors)


def _raised(candidates: Sequence[Candidate], anchors: Sequence[Anchor]) -> list[Candidate]:
    """Likeliest first. Being near does not let a foreign or historic name pass a main one."""
    best_role = min((one.role for one in candidates), default=NameRole.MAIN)

    def factor(one: Candidate) -> float:
        return max((anchor.pull(one) for anchor in anchors if one.role is best_role), default=1)

    return heaviest_first(replace(one, weight=round(one.weight * factor(one))) for one in candidates)
