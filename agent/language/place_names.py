"""The words of a clause that name places, whether or not the gazetteer has them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from agent.clock.zones import is_zone_name
from agent.folding import has_han
from agent.language.lexicon import Tag
from agent.language.query import Focus
from agent.language.tokens import CITY, GRAMMAR, Token, as_typed
from agent.places.gazetteer import Gazetteer

_NEVER_IN_A_NAME = (*GRAMMAR, Tag.HERE, Tag.THERE, Tag.FOLLOW, Tag.COURTESY, Tag.MARK, Tag.STOP, Tag.PAUSE)
_LONGEST_GUESS = {True: 16, False: 8}  # tokens, in Han and in other scripts


@dataclass(frozen=True)
class PlaceName:
    typed: str
    start: int
    end: int
    population: int | None  # None for a name that is only guessed from where it stands
    is_introduced: bool  # by "in" or 在
    looks_like_name: bool  # by its capital, or a word such as 县


class PlaceFinder:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def look_up(self, name: str) -> tuple[Tag, int] | None:
        name = _tidy(name)
        if is_zone_name(name):
            return Tag.ZONE, CITY
        population = self._gazetteer.prominence(name)
        return None if population is None else (Tag.PLACE, population)

    def is_qualifier(self, name: str) -> bool:
        return self._gazetteer.is_qualifier(name)

    def find(self, text: str, tokens: Sequence[Token]) -> tuple[list[PlaceName], list[Token]]:
        """The places, and the tokens that are no part of one."""
        row = _Row(text, tokens)
        places = [
            place
            for run in self._runs(row)
            for first, last in self._listed(row, *row.trimmed(*run))
            if (place := self._judge(row, first, last))
        ]
        rest = [
            token for token in tokens if not any(place.start <= token.start < place.end for place in places)
        ]
        return places, rest

    def name(self, text: str, tokens: Sequence[Token]) -> list[PlaceName]:
        """For words that are known to be places, as a command's are."""
        row = _Row(text, tokens)
        return [self._place(row, first, last) for first, last in self._listed(row, 0, len(tokens) - 1)]

    def _population(self, name: str) -> int | None:
        found = self.look_up(name)
        return found[1] if found else None

    def _runs(self, row: "_Row") -> Iterator[tuple[int, int]]:
        tokens = row.tokens
        named = [token.is_name or self._doubles_as_place(row, index) for index, token in enumerate(tokens)]
        for step, order in ((-1, range(1, len(tokens))), (1, range(len(tokens) - 2, -1, -1))):
            for index in order:
                if not named[index] and named[index + step]:
                    named[index] = row.extends_name(index, tokens[index + step])
        for index in range(1, len(tokens)):
            if tokens[index - 1].has(Tag.PAUSE) and index > 1 and named[index - 2]:
                named[index] = named[index] or self._is_region_code(row, index)
            elif named[index - 1] and tokens[index].typed.isupper():
                named[index] = named[index] or self._is_region_code(row, index)
        for index in range(1, len(tokens) - 1):
            if named[index - 1] and named[index + 1] and row.joins_names(index):
                named[index] = True
        for is_named, indexes in groupby(range(len(tokens)), named.__getitem__):
            if is_named:
                run = list(indexes)
                yield run[0], run[-1]

    def _doubles_as_place(self, row: "_Row", index: int) -> bool:
        """Nice and OK are everyday words until "in" comes before them."""
        token, following = row.tokens[index], row.at(index + 1)
        if (
            token.when
            or token.is_han
            or not index
            or not row.tokens[index - 1].has(Tag.AT, Tag.FOR, Tag.FOLLOW)
        ):
            return False
        if row.is_capitalised(index) and token.typed.isupper():
            return self.is_qualifier(token.typed)
        if token.has(*_NEVER_IN_A_NAME, Tag.MARK) or (following and following.cue):
            return False
        population = self._gazetteer.prominence(token.typed)
        if row.is_capitalised(index):
            return population is not None
        return row.tokens[index - 1].has(Tag.AT) and (population or 0) >= CITY

    def _is_region_code(self, row: "_Row", index: int) -> bool:
        token, following = row.tokens[index], row.at(index + 1)
        if len(token.typed) != 2 or not self.is_qualifier(token.typed):
            return False
        ends_phrase = following is None or following.has(Tag.STOP) or following.when is not None
        return row.is_capitalised(index) or (ends_phrase and not token.has(Tag.COURTESY))

    def _listed(self, row: "_Row", first: int, last: int) -> Iterator[tuple[int, int]]:
        """Parts "Paris, Rome" and 北京上海, but not "Paris, Texas" or 四川成都."""
        tokens, following = row.tokens, row.at(last + 1)
        is_list = following is not None and following.has(Tag.AND)
        for index in range(first + 1, last + 1):
            token = tokens[index]
            before = index - 2 if tokens[index - 1].has(Tag.PAUSE) else index - 1
            if before < first or not (token.population and tokens[before].population):
                continue
            if self.look_up(as_typed(row.text, tokens[before : index + 1])):
                continue
            are_cities = min(token.population, tokens[before].population) >= 3 * CITY
            qualifies = not token.is_han and not is_list and self.is_qualifier(token.typed)
            if token.has(Tag.ZONE) or tokens[before].has(Tag.ZONE) or (are_cities and not qualifies):
                yield first, before
                first = index
        yield first, last

    def _place(self, row: "_Row", first: int, last: int) -> PlaceName:
        run = row.tokens[first : last + 1]
        typed = _tidy(as_typed(row.text, run))
        population = run[0].population if len(run) == 1 and run[0].population else self._population(typed)
        is_shaped = any(row.is_capitalised(index) for index in range(first, last + 1)) or (
            len(run) > 1 and any(token.has(Tag.LANDMARK, Tag.PLACE) for token in run)
        )
        opener = row.opener(first)
        return PlaceName(
            typed, run[0].start, run[-1].end, population, bool(opener and opener.has(Tag.AT)), is_shaped
        )

    def _judge(self, row: "_Row", first: int, last: int) -> PlaceName | None:
        place, run = self._place(row, first, last), row.tokens[first : last + 1]
        is_han = has_han(place.typed)
        if (is_han and len(place.typed) < 2) or len(run) > _LONGEST_GUESS[is_han]:
            return None
        is_common = len(run) == 1 and run[0].has(Tag.COMMON)
        if (
            place.is_introduced
            or place.looks_like_name
            or ((place.population or 0) >= CITY and not is_common)
        ):
            return place
        if is_common and not row.borders_topic(first, last):
            return None
        if row.stands_like_place(first, last, is_known=place.population is not None):
            return replace(place, population=None) if is_common else place
        return None


class _Row:
    """A clause's tokens, and what their order and capitals tell."""

    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self.text = text
        self.tokens = tokens
        self._capitals_count = any(word[0].islower() for word in text.split()) or has_han(text)
        self._cues = [index for index, token in enumerate(tokens) if token.cue]

    def at(self, index: int) -> Token | None:
        return self.tokens[index] if 0 <= index < len(self.tokens) else None

    def is_capitalised(self, index: int) -> bool:
        before = self.at(index - 1)
        begins_sentence = before is None or before.has(Tag.STOP)
        return self._capitals_count and self.tokens[index].typed[0].isupper() and not begins_sentence

    def opener(self, index: int) -> Token | None:
        """The word before a name, past any article."""
        before = self.at(index - 1)
        return self.at(index - 2) if before and before.has(Tag.ARTICLE) else before

    def extends_name(self, index: int, neighbour: Token) -> bool:
        token = self.tokens[index]
        if token.has(Tag.LANDMARK) and neighbour.start < token.start:
            return True
        if token.when is not None or token.has(*_NEVER_IN_A_NAME):
            return False
        if token.cue and (token.cue[1] is Focus.GENERAL and token.has(Tag.STRONG) or len(self._cues) == 1):
            return False
        if token.is_han:
            is_fragment = len(token.typed) == 1 or token.has(Tag.NUMBER)
            return is_fragment and neighbour.has(Tag.UNKNOWN) and (not token.cue or index < self._cues[-1])
        return self.is_capitalised(index) and neighbour.typed[0].isupper()

    def joins_names(self, index: int) -> bool:
        before, token, after = self.tokens[index - 1 : index + 2]
        if token.typed == ".":  # St. Ives
            return len(before.typed) <= 2
        if token.has(Tag.PAUSE):
            return not after.is_han and (
                after.has(Tag.PLACE) or not after.typed.islower() or self.text.islower()
            )
        return token.has(Tag.JOINT)

    def trimmed(self, first: int, last: int) -> tuple[int, int]:
        """Without the stray words of "visiting Oslo soonish", or a stray character after a Chinese city."""
        capitals = [index for index in range(first, last + 1) if self.is_capitalised(index)]
        if capitals and not any(token.is_han for token in self.tokens[first : last + 1]):
            while first < capitals[0] and self.tokens[first].typed.islower():
                first += 1
            while last > capitals[-1] and self.tokens[last].has(Tag.UNKNOWN, Tag.PAUSE):
                last -= 1
        elif last == first + 1 and self.tokens[first].population >= CITY:
            stray = self.tokens[last]
            last -= stray.is_han and stray.has(Tag.UNKNOWN)
        return first, last

    def borders_topic(self, first: int, last: int) -> bool:
        """Directly beside "weather", or the whole of a clause but for its time."""
        others = [token for token in (*self.tokens[:first], *self.tokens[last + 1 :]) if token.when is None]
        beside = (self.at(first - 1), self.at(last + 1))
        is_terse = all(token.cue or token.has(Tag.STOP, Tag.MARK, Tag.PAUSE) for token in others)
        return is_terse and any(token and (token.cue or token.when) for token in beside)

    def stands_like_place(self, first: int, last: int, is_known: bool) -> bool:
        before, after = self.at(first - 1), self.at(last + 1)
        if self.borders_topic(first, last) or (
            before and before.has(Tag.FOR) and (is_known or not before.has(Tag.TO))
        ):
            return True
        if self.tokens[first].is_han:
            # A Chinese place comes before the verb.
            verbs = (token.cue or token.has(Tag.NEED, Tag.ERRAND) for token in self.tokens[:first])
            return not any(verbs) and not (before and before.has(Tag.PERSON) and not is_known)
        names_topic = after is not None and after.cue is not None and after.cue[1] is Focus.GENERAL
        return is_known and (
            names_topic or before is None or before.has(Tag.FOLLOW, Tag.AND, Tag.THAN, Tag.ASK)
        )


def _tidy(name: str) -> str:
    """Chinese is sometimes typed with spaces between its words."""
    return "".join(name.split()) if " " in name and has_han(name[0]) and has_han(name[-1]) else name
