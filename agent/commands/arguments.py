"""A command's typed arguments, read from one line of text or from named options.

Each field of a command's model carries an `Option`, which says how to take its value from words.
A named option is read by itself, so it cannot run into its neighbours.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from pydantic import BaseModel

from agent.asker import Asker
from agent.commands.command import Services
from agent.domain.question import Intent, Question
from agent.domain.when import When
from agent.languages.locale import translatable
from agent.reading.keywords import find_keyword
from agent.reading.pieces import LONGEST_TEXT
from agent.sources.places.spelling import key_of


@dataclass
class Refused(Exception):
    """The arguments make no sense, or the person may not do that."""

    message: str = ""  # to translate; without one, the command's example is shown


class Words:
    """What is left of the text that arguments are being taken from."""

    def __init__(self, text: str, taken: Mapping[str, Any], asker: Asker, services: Services) -> None:
        self.text = " ".join(unicodedata.normalize("NFKC", text).split())
        self.reader, self._gazetteer = services.reader, services.gazetteer
        self.taken = taken  # the values so far
        self._asker = asker
        self._is_time_taken = False

    @property
    def question(self) -> Question:
        if self._asker.place_called(self.text):
            return Question(Intent.WEATHER).at(self.text)
        return self.reader.read_arguments(self.text)

    @property
    def is_used_up(self) -> bool:
        return not self.text or (self._is_time_taken and not self.question.places)

    def remove(self, start: int, end: int) -> None:
        self.text = " ".join(f"{self.text[:start]} {self.text[end:]}".split())

    def runs(self, longest: int = 4) -> Iterator[tuple[int, int]]:
        """Where each run of a few words starts and ends, longest first."""
        spans = [word.span() for word in re.finditer(r"\S+", self.text[:LONGEST_TEXT])]
        for count in range(longest, 0, -1):
            yield from ((first[0], last[1]) for first, last in zip(spans, spans[count - 1 :], strict=False))

    def keyword(self, *meanings: str) -> str | None:
        """Take the first keyword that is no part of a town's name."""
        offset = 0
        while found := find_keyword(self.text[offset:], meanings):
            start, offset = offset + found.start, offset + found.end
            if not self._is_in_a_name(start, offset):
                self.remove(start, offset)
                return found.meaning
        return None

    def _is_in_a_name(self, start: int, end: int) -> bool:
        """As in Friday Harbor, Santo Domingo and Detroit MI, where "Mi" is a German Wednesday."""
        before, word, after = self.text[:start].split(), self.text[start:end], self.text[end:].split()
        names = [[word, *after[:count]] for count in (1, 2) if after] + [[one, word] for one in before[-1:]]
        may_be_a_code = len(word) == 2 and word.isascii() and not word.istitle()
        towns = [" ".join(before[-count:]).rstrip(",") for count in (1, 2) if before and may_be_a_code]
        return any(self._gazetteer.named(key_of(" ".join(name))) for name in names) or any(
            self._gazetteer.matches(f"{town}, {word}") for town in towns
        )

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.search(self.text):
            self.remove(*found.span())
        return found

    def when(self) -> When | None:
        when = self.question.when
        self._is_time_taken = when is not None
        return when

    def place(self) -> str | None:
        """Take what is left as the place. A time that no argument took is refused, not dropped."""
        question, self.text = self.question, ""
        if len(question.places) > 1:
            raise Refused(translatable("A subscription has one place. Send the command once for each."))
        if question.when and not self._is_time_taken:
            raise Refused
        return next(iter(question.places), None)

    def to_remove(self) -> str | None:
        """Take what follows "remove"."""
        return self.rest() if self.keyword("drop") else None

    def rest(self) -> str:
        text, self.text = self.text, ""
        return text


class Order(IntEnum):
    """When an argument takes its value from a line of text."""

    KEYWORD = 0
    NUMBER = 1
    TIME = 2
    REST = 3
    NEVER = 4  # it exists only as a named option


@dataclass(frozen=True)
class Option:
    description: str  # empty for one that menus do not show
    take: Callable[[Words], Any]  # gives None if the words do not have it
    order: Order = Order.KEYWORD
    required: bool = False
    choices: tuple[str, ...] = ()
    is_text: bool = False  # as a named option it is kept as typed, like those of `Order.REST`
    name: str = ""  # in menus, if not the field's


def keyword(description: str, choices: Collection[str]) -> Option:
    return Option(description, lambda words: words.keyword(*choices), choices=tuple(choices))


PLACE = Option(translatable("A town or city; your home if left out"), Words.place, Order.REST)


def options_of(model: type[BaseModel]) -> dict[str, Option]:
    """The options of an argument model, by field name."""
    fields = model.model_fields.items()
    return {name: one for name, field in fields for one in field.metadata if isinstance(one, Option)}


def read_values(
    model: type[BaseModel], text: str, named: Mapping[str, str], asker: Asker, services: Services
) -> dict[str, Any]:
    """Raises Refused."""
    values: dict[str, Any] = {}
    line = Words(text, values, asker, services)
    for field, option in sorted(options_of(model).items(), key=lambda item: item[1].order):
        value = None
        if (given := named.get(option.name or field)) is not None:
            words = Words(given, values, asker, services)
            value = words.rest() if option.is_text or option.order >= Order.REST else option.take(words)
            if not words.is_used_up:
                raise Refused
        elif line.text and option.order is not Order.NEVER:
            value = option.take(line)
        if value is not None:
            values[field] = value
    if not line.is_used_up:
        raise Refused
    return values
