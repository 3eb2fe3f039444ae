"""The notation of the word files, `a|b`, `(a|b)`, `[optional]` and `{slot}`, and a tree that matches it."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import repeat
from operator import contains
from typing import Generic, NamedTuple, TypeVar

from agent.reading.numerals import NumberWords, Numeral
from agent.reading.pieces import Piece, split_pieces

Meaning = TypeVar("Meaning")
Value = Decimal | int | float | str
Slots = Mapping[str, Value]

_NOTATION = re.compile(r"\{[\w:]+\}|\\.|[()\[\]|\n]|[^()\[\]|\n{\\]+")
_CLOCK_DIGITS = re.compile(r"0\d[0-5]\d|(?!20[23])(1\d|2[0-3])[0-5][05]|2030")  # 0900 and 1430, but not 2027
_WHOLE_NUMBERS = {
    "hour": range(25),
    "minute": range(60),
    "second": range(60),
    "day": range(1, 32),
    "month": range(1, 13),
    "year": range(1900, 2200),
    "weekday": range(1, 8),
    "to_weekday": range(1, 8),
    "nth": range(1, 6),
}


class Slot(NamedTuple):
    name: str
    source: str  # "number", "ordinal", "any" for either, "digits" for 0900, or the name of a list


Phrase = tuple[str | Slot, ...]


def expand(pattern: str, keep_accents: bool = False) -> list[Phrase]:
    return [phrase for phrase in _alternatives(iter(_NOTATION.findall(pattern)), "", keep_accents) if phrase]


def _alternatives(parts: Iterator[str], closing: str, keep_accents: bool) -> list[Phrase]:
    finished: list[Phrase] = []
    growing: list[Phrase] = [()]
    for part in parts:
        if part == closing:
            return finished + growing
        if part in ("|", "\n"):
            finished += growing
            growing = [()]
        else:
            endings = _endings(part, parts, keep_accents)
            growing = [phrase + ending for phrase in growing for ending in endings]
    if closing:
        raise ValueError(f"a pattern lacks its {closing}")
    return finished + growing


def _endings(part: str, parts: Iterator[str], keep_accents: bool) -> list[Phrase]:
    if part == "(":
        return _alternatives(parts, ")", keep_accents)
    if part == "[":
        return [*_alternatives(parts, "]", keep_accents), ()]
    if part in (")", "]"):
        raise ValueError(f"a pattern has a stray {part}")
    if part.startswith("{"):
        name, _, source = part[1:-1].partition(":")
        return [(Slot(name, source or "number"),)]
    return [tuple(piece.text for piece in split_pieces(part.removeprefix("\\"), keep_accents))]


@dataclass(slots=True)
class PatternTree(Generic[Meaning]):
    words: dict[str, "PatternTree[Meaning]"] = field(default_factory=dict)
    slots: tuple[tuple[Slot, "PatternTree[Meaning]"], ...] = ()  # few nodes have any, and a dict is bigger
    meanings: tuple[Meaning, ...] = ()

    def add(self, pattern: str, meaning: Meaning, keep_accents: bool = False) -> None:
        only = (meaning,)
        for phrase in expand(pattern, keep_accents):
            node = self
            for step in phrase:
                if isinstance(step, Slot):
                    if step not in dict(node.slots):
                        node.slots += ((step, PatternTree()),)
                    node = dict(node.slots)[step]
                else:
                    node = node.words.setdefault(sys.intern(step), PatternTree())
            node.meanings += only

    def compacted(self, seen: dict[object, "PatternTree[Meaning]"] | None = None) -> "PatternTree[Meaning]":
        """With equal branches shared, to save memory. Nothing may be added afterwards."""
        seen = {} if seen is None else seen
        self.words = {word: branch.compacted(seen) for word, branch in self.words.items()}
        self.slots = tuple((slot, branch.compacted(seen)) for slot, branch in self.slots)
        branches = tuple((step, id(branch)) for step, branch in (*self.words.items(), *self.slots))
        return seen.setdefault((branches, tuple(map(id, self.meanings))), self)


class Scan:
    """One text, ready to be matched at any of its pieces."""

    def __init__(
        self,
        text: str,
        numbers: NumberWords,
        lists: Mapping[str, PatternTree[Value]],
        keep_accents: bool = False,
    ) -> None:
        self.text = text
        self.pieces: Sequence[Piece] = split_pieces(text, keep_accents)
        self.numerals: Sequence[list[Numeral]] = [
            numbers.read(self.pieces, index) for index in range(len(self.pieces))
        ]
        self._lists = lists
        self._may_fill = self._fillers()

    def respell(self, words: Mapping[int, str]) -> None:
        """Takes the pieces that begin at those offsets for other words."""
        self.pieces = [piece._replace(text=words.get(piece.start, piece.text)) for piece in self.pieces]
        self._may_fill = self._fillers()

    def _fillers(self) -> list[bool]:
        openings = [entries.words for entries in self._lists.values()]
        return [
            bool(numerals) or any(map(contains, openings, repeat(piece.text)))
            for piece, numerals in zip(self.pieces, self.numerals, strict=True)
        ]

    def matches(self, tree: PatternTree[Meaning], start: int) -> Iterator[tuple[int, Meaning, Slots]]:
        """Each pattern that begins at `start`, with where it ends and what its slots hold."""
        for meaning in tree.meanings:
            yield start, meaning, {}
        if start == len(self.pieces):
            return
        if branch := tree.words.get(self.pieces[start].text):
            yield from self.matches(branch, start + 1)
        for slot, branch in tree.slots if self._may_fill[start] else ():
            for middle, value in self._fill(slot, start):
                for end, meaning, slots in self.matches(branch, middle):
                    yield end, meaning, {slot.name: value, **slots}

    def rewritten(self, *trees: PatternTree[str]) -> list[str] | None:
        """What the longest matches become, left to right, or None if some piece matches nothing."""
        parts = []
        index = 0
        while index < len(self.pieces):
            found = (match for tree in trees for match in self.matches(tree, index))
            longest = max(found, key=lambda match: match[0], default=None)
            if longest is None:
                return None
            index, template, slots = longest
            parts.append(template.format_map({name: _written(value) for name, value in slots.items()}))
        return [part for part in parts if part]

    def _fill(self, slot: Slot, start: int) -> Iterator[tuple[int, Value]]:
        if entries := self._lists.get(slot.source):
            if self.pieces[start].text in entries.words:
                yield from ((end, value) for end, value, _ in self.matches(entries, start))
            return
        if slot.source == "digits":
            if _CLOCK_DIGITS.fullmatch(self.pieces[start].text):
                yield start + 1, int(self.pieces[start].text)
            return
        for value, end, is_ordinal in self.numerals[start]:
            if slot.source != "any" and is_ordinal != (slot.source == "ordinal"):
                continue
            if slot.name not in _WHOLE_NUMBERS:
                yield end, value
            elif value.as_tuple().exponent == 0 and int(value) in _WHOLE_NUMBERS[slot.name]:
                yield end, int(value)


def _written(value: Value) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
