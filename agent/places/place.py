"""A spot on the map, with the names that a card shows for it."""

from collections.abc import Iterable
from dataclasses import dataclass

HIDDEN_HOME = "home"  # the reference of a home whose whereabouts the chat may not learn


@dataclass(frozen=True)
class Name:
    en: str
    zh: str | None = None

    def in_language(self, language: str) -> str:
        return (self.zh if language == "zh" else None) or self.en


@dataclass(frozen=True)
class Place:
    # At most 24 ASCII characters, which `Places.resolve` turns back into this place:
    # "#1796236" for a GeoNames id, "31.23,121.47" for coordinates.
    reference: str
    name: Name
    latitude: float
    longitude: float
    zone: str  # IANA
    region: Name | None = None
    country: Name | None = None
    stands_for: Name | None = None  # the country or state that was asked for
    zones: tuple[str, ...] = ()  # that country's or state's distinct zones, when it has several


def distinct(places: Iterable[Place]) -> tuple[Place, ...]:
    """Without those that would read the same as an earlier one."""
    by_names: dict[tuple[Name | None, ...], Place] = {}
    for place in places:
        by_names.setdefault((place.stands_for, place.name, place.region, place.country), place)
    return tuple(by_names.values())
