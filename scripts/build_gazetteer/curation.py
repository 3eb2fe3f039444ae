"""Applies curated.toml. A line that names no place stops the build."""

import tomllib
from pathlib import Path

from agent.folding import has_han
from agent.places.spelling import key_of
from scripts.build_gazetteer.entries import Entry, World


class Curation:
    def __init__(self, world: World) -> None:
        self._table = tomllib.loads(Path(__file__).with_name("curated.toml").read_text(encoding="utf-8"))
        self._entries = dict(world.countries)
        for region in world.regions:
            self._entries[f"{region.country_code}:{key_of(region.en)}"] = region
        for town in sorted(world.towns, key=lambda town: (town.population, -town.id)):
            self._entries[f"{town.country_code}/{key_of(town.en)}"] = town

    def apply(self) -> set[Entry]:
        """Returns the places that were touched, which are kept whatever their size."""
        touched = set()
        for address, name in self._table["english"].items():
            entry = self._find(address)
            entry.names.append(entry.en)
            entry.en = name
        for code, rows in self._table["names"].items():
            for address, listed in rows.items():
                entry = self._find(f"{code}/{address}" if code.isupper() else address)
                names = listed.split(", ")
                if has_han(names[0]):
                    entry.alternates.append(entry.zh or "")
                    entry.zh = names[0]
                entry.names += names
                touched.add(entry)
        for address, seat in self._table["seats"].items():
            self._find(address).seat = self._find(seat)
        return touched

    def meanings(self) -> dict[str, list[Entry]]:
        table = self._table["meanings"]
        return {
            key_of(name): [self._find(address) for address in addresses] for name, addresses in table.items()
        }

    def _find(self, address: str) -> Entry:
        return self._entries[address[:3] + key_of(address[3:])]
