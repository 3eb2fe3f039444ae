"""The words of a clause that name places, whether or not the gazetteer has them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from agent.clock.zones import is_zone_name
from agent.folding import fold, has_han
from agent.language.lexicon import Tag
from agent.language.tokens import CITY, GRAMMAR, Token, as_typed
from agent.places.gazetteer import Gazetteer
from agent.places.spelling import key_of

_NEVER_IN_A_NAME = (*GRAMMAR, Tag.HERE, Tag.THERE, Tag.FOLLOW, Tag.COURTESY, Tag.MARK, Tag.STOP, Tag.PAUSE)
_AFTER_SUBJECT = (Tag.HERE, Tag.THERE, Tag.AND, Tag.THAN, Tag.ASK, Tag.PAUSE)
_LONGEST_GUESS = {True: 16, False: 8}  # tokens, in Han and in other scripts


@dataclass(frozen=True)
class PlaceName:
    typed: str
    start: int
    end: int
    population: int | None  # None for a name that is only guessed from where it stands
    is_introduced: bool  # by "in" or 在
    looks_like_name: bool  # by its capital, or a word such as 县
    is_region: bool

    @property
    def is_city(self) -> bool:
        return (self.population or 0) >= CITY


class PlaceFinder:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.look_up = lru_cache(maxsize=512)(self._look_up)
        self.look_up_whole = lru_cache(maxsize=512)(self._look_up_whole)

    def _look_up_whole(self, name: str) -> tuple[Tag, int] | None:
        """Quick enough for every span of a message: it tries no qualifier but a last word."""
        name = _tidy(name)
        head, _, last = name.rpartition(" ")
        is_qualified = bool(head) and len(last) > 2 and self._gazetteer.is_qualifier(last)
        is_name = is_qualified or self._gazetteer.named(key_of(name)) or is_zone_name(name)
        return self.look_up(name) if is_name else None

    def _look_up(self, name: str) -> tuple[Tag, int] | None:
        name = _tidy(name)
        if is_zone_name(name):
            return Tag.ZONE, CITY
        population = self._gazetteer.prominence(name)
        is_possessive = fold(name).endswith("'s") and (self.population(name[:-2]) or 0) >= (population or 0)
        return None if population is None or is_possessive else (Tag.PLACE, population)

    def population(self, name: str) -> int | None:
        found = self.look_up(name)
        return found[1] if found else None

    def find(self, text: str, tokens: Sequence[Token]) -> tuple[list[PlaceName], list[Token]]:
        """The places, and the tokens that are no part of one."""
        row = _Row(text, tokens)
        places = [
            place
            for run in self._runs(row)
            for first, last in self._listed(row, *row.trimmed(*run))
            if (place := self._judge(row, first, last))
        ]
        if any(place.population for place in places) and not any(
            token.has(Tag.AND, Tag.THAN) for token in tokens
        ):
            places = [
                place for place in places if place.population or place.is_introduced or place.looks_like_name
            ]
        rest = [
            token for token in tokens if not any(place.start <= token.start < place.end for place in places)
        ]
        return places, rest

    def name(self, text: str, tokens: Sequence[Token]) -> list[PlaceName]:
        """For words that are known to be places, as a command's are."""
        row = _Row(text, tokens)
        return [self._place(row, first, last) for first, last in self._listed(row, 0, len(tokens) - 1)]

    def _runs(self, row: "_Row") -> Iterator[tuple[int, int]]:
        named = [
            token.is_name or self._doubles_as_place(row, index) for index, token in enumerate(row.tokens)
        ]
        self._grow(row, named)
        for is_named, indexes in groupby(range(len(named)), named.__getitem__):
            if is_named:
                run = list(indexes)
                yield run[0], run[-1]

    def _grow(self, row: "_Row", named: list[bool]) -> None:
        """Names take in the everyday words that belong to them: "Windy Hills", "Portland, OR", 九寨沟."""
        tokens = row.tokens
        for step, order in ((-1, range(1, len(tokens))), (1, range(len(tokens) - 2, -1, -1))):
            for index in order:
                if not named[index] and named[index + step]:
                    named[index] = row.extends_name(index, tokens[index + step])
        for index in range(1, len(tokens)):
            follows_comma = index > 1 and tokens[index - 1].has(Tag.PAUSE) and named[index - 2]
            if follows_comma or (named[index - 1] and tokens[index].typed.isupper()):
                named[index] = named[index] or self._is_region_code(row, index)
        for index in range(1, len(tokens) - 1):
            if named[index - 1] and named[index + 1] and row.joins_names(index):
                named[index] = True

    def _doubles_as_place(self, row: "_Row", index: int) -> bool:
        """Nice and OK are everyday words until "in" comes before them."""
        token, opener, following = row.tokens[index], row.opener(index), row.at(index + 1)
        if token.when or token.is_han or not opener or not opener.has(Tag.AT, Tag.FOR, Tag.FOLLOW):
            return False
        has_article = row.tokens[index - 1].has(Tag.ARTICLE)
        if (row.is_capitalised(index) and token.typed.isupper()) or (has_article and token.has(Tag.PERSON)):
            return self._gazetteer.is_qualifier(token.typed)
        if row.is_capitalised(index) and row.is_qualified(index):
            return True
        if token.has(*_NEVER_IN_A_NAME) or (following and following.has(Tag.TOPIC)):
            return False
        population = self.population(token.typed)
        if row.is_capitalised(index):
            return population is not None or not token.cue
        return opener.has(Tag.AT) and not has_article and (population or 0) >= CITY

    def _is_region_code(self, row: "_Row", index: int) -> bool:
        token, following = row.tokens[index], row.at(index + 1)
        if len(token.typed) != 2 or not self._gazetteer.is_qualifier(token.typed):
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
            qualifies = not token.is_han and not is_list and self._gazetteer.is_qualifier(token.typed)
            if token.has(Tag.ZONE) or tokens[before].has(Tag.ZONE) or (are_cities and not qualifies):
                yield first, before
                first = index
        yield first, last

    def _place(self, row: "_Row", first: int, last: int) -> PlaceName:
        run, opener = row.tokens[first : last + 1], row.opener(first)
        typed = _tidy(as_typed(row.text, run) if first < last else run[0].typed)
        is_compound = len(run) > 1 and (run[-1].has(Tag.LANDMARK) or run[0].population >= CITY)
        is_region = self._gazetteer.is_qualifier(typed)
        population = (len(run) == 1 and run[0].population) or self.population(typed)
        if population is None and is_region and typed.isupper():
            population = CITY  # a state's code
        return PlaceName(
            typed,
            run[0].start,
            run[-1].end,
            population,
            is_introduced=opener is not None and opener.has(Tag.AT),
            looks_like_name=is_compound or any(map(row.is_capitalised, range(first, last + 1))),
            is_region=is_region,
        )

    def _judge(self, row: "_Row", first: int, last: int) -> PlaceName | None:
        place, run = self._place(row, first, last), row.tokens[first : last + 1]
        is_han = has_han(place.typed)
        if (is_han and len(place.typed) < 2) or len(run) > _LONGEST_GUESS[is_han]:
            return None
        if place.is_introduced:
            # 去面试 goes nowhere on the map, and no name that short is likely to be missing from it.
            is_errand = (
                len(place.typed) == 2 and row.tokens[first - 1].has(Tag.ERRAND) and not place.population
            )
            return None if is_errand else place
        if (opener := row.opener(first)) and opener.has(Tag.TO) and not (place.is_city or is_han):
            return None  # "send it to Bob"
        if len(run) == 1 and run[0].has(Tag.COMMON) and not place.looks_like_name:
            return replace(place, population=None) if row.borders_topic(first, last) else None
        if place.is_city or (
            place.looks_like_name and (place.population or is_han or run[-1].has(Tag.LANDMARK))
        ):
            return place
        is_known = place.population is not None or place.looks_like_name
        return place if row.stands_like_place(first, last, is_known) else None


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

    def is_qualified(self, index: int) -> bool:
        """As "Home" is in "Home, PA", and "U" in "U.S."."""
        mark, after = self.at(index + 1), self.at(index + 2)
        if mark is None or after is None or not after.is_name or not after.typed[0].isupper():
            return False
        return mark.has(Tag.PAUSE) or (mark.typed == "." and len(self.tokens[index].typed) == 1)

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
        if token.cue and (token.has(Tag.TOPIC) or len(self._cues) == 1):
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
        before, after = self.opener(first) if is_known else self.at(first - 1), self.at(last + 1)
        if self.borders_topic(first, last):
            return True
        if before and before.has(Tag.FOR):
            return is_known or self.text.islower() or self.text.isupper()
        if self.tokens[first].is_han:
            # A Chinese place comes before the verb, and directly before its time or its weather.
            if any(token.cue or token.has(Tag.NEED, Tag.ERRAND) for token in self.tokens[:first]):
                return is_known and after is None
            rest = (token for token in self.tokens[last + 1 :] if not token.has(Tag.PARTICLE, Tag.AT))
            following = next(rest, None)
            is_subject = not following or following.cue or following.when or following.has(*_AFTER_SUBJECT)
            return is_known or bool(is_subject)
        names_topic = after is not None and (after.has(Tag.TOPIC) or after.typed == "'s")
        opens = before is None or before.has(Tag.FOLLOW, Tag.AND, Tag.THAN, Tag.ASK, Tag.COPULA, Tag.STOP)
        return is_known and (names_topic or opens)


def _tidy(name: str) -> str:
    """Chinese is sometimes typed with spaces between its words."""
    return "".join(name.split()) if " " in name and has_han(name[0]) and has_han(name[-1]) else name
