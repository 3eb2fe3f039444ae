"""A place while the gazetteer is being assembled."""

from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path


@dataclass(eq=False)
class Entry:
    id: int
    en: str
    country_code: str
    zh: str | None = None
    latitude: float = 0.0
    longitude: float = 0.0
    zone: str = ""
    population: int = 0
    weight: float = 0.0
    country: "Entry | None" = None
    region: "Entry | None" = None  # shown on cards
    parent: "Entry | None" = None  # accepted as a qualifier, never shown
    seat: "Entry | None" = None
    zones: tuple[str, ...] = ()
    names: list[str] = field(default_factory=list)  # as good as `en` and `zh`
    alternates: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)


@dataclass
class World:
    towns: list[Entry]
    counties: list[Entry]
    regions: list[Entry]
    countries: dict[str, Entry]

    @property
    def areas(self) -> list[Entry]:
        return [*self.counties, *self.regions, *self.countries.values()]


def packaged(package: str, path: str) -> Path:
    """A data file of an installed package, which need not be importable."""
    return Path(str(distribution(package).locate_file(path)))
