"""The mentions of places in a message, each with the chance that it is a place at all."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from agent.domain.folding import fold
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.pieces import is_unspaced
from agent.reading.place_evidence import is_terse, name_character_share, unnamed, weighed
from agent.reading.row import Row
from agent.reading.tokens import CITY, GRAMMAR, NOTHING, PERSONS, Token
from agent.sources.places.coordinates import is_postcode
from agent.sources.places.gazetteer import Gazetteer
from agent.sources.places.spelling import key_of
from agent.sources.places.zones import is_zone_name

_NEVER_IN_A_NAME = (*GRAMMAR, Tag.HERE, Tag.THERE, Tag.FOLLOW, Tag.COURTESY, Tag.MARK, Tag.STOP, Tag.PAUSE)
_LONGEST_GUESS = {True: 16, False: 8}  # tokens, in scripts without spaces and with them
_MOST_RESPELLINGS = 2  # tried in one message, since each searches the gazetteer

_Span = tuple[int, int]  # the first token and the last


class PlaceFinder:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer = gazetteer
        self.look_up = lru_cache(maxsize=512)(self._look_up)
        self.look_up_whole = lru_cache(maxsize=512)(self._look_up_whole)
        self.references = lru_cache(maxsize=64)(self._references)

    def _references(self, name: str) -> tuple[str, ...]:
        return tuple(f"#{one.id}" for one in self.gazetteer.matches(name))

    def population(self, name: str) -> int | None:
        found = self.look_up(name)
        return found[1] if found else None

    def find(self, row: Row, respells: bool = True) -> list[Mention]:
        """With those that are very unlikely."""
        spans = [*_postcodes(row), *(span for run in self._runs(row) for span in self._names_in(row, *run))]
        names = [name for span in spans for name in self._weighed(row, *span)]
        names = self._respelt(row, names) if respells else names
        taken = {index for name in names if name.chance > 0.5 for index in range(name.first, name.last + 1)}
        others = [one for one in unnamed(row) if taken.isdisjoint(range(one.first, one.last + 1))]
        taken = {index for one in others for index in range(one.first, one.last + 1)}
        names = [name for name in names if name.first not in taken]
        return sorted([*names, *others], key=lambda mention: mention.first)

    def _weighed(self, row: Row, first: int, last: int) -> list[Mention]:
        """An unknown name gives way to the towns inside it, unless it looks like a name by itself."""
        whole = weighed(row, self.mention(row, first, last), self.gazetteer)
        towns = [at for at in range(first, last + 1) if row[at].population >= CITY / 4 and first < last]
        # An address without spaces begins with its largest part, whose weather will do.
        is_address = (
            row[first].is_unspaced and first in towns and not self.gazetteer.is_qualifier(row[first].typed)
        )
        if whole.population or not towns or (whole.chance > 0.5 and not is_address):
            return [whole]
        return [weighed(row, self.mention(row, at, at), self.gazetteer) for at in towns]

    def listed(self, row: Row, first: int, last: int) -> Iterator[_Span]:
        """Parts "Paris, Rome" and "Toronto Shanghai", but not "Paris, Texas"."""
        is_list = row[last + 1].has(Tag.AND, Tag.OR) or "hour" in (row[0].when or ())
        is_list = is_list or (row[first - 1].has(Tag.PAUSE) and row[first - 2].population >= CITY)
        for index in range(first + 1, last + 1):
            token = row[index]
            before = index - 2 if row[index - 1].has(Tag.PAUSE) else index - 1
            if before < first or not (token.population and row[before].population):
                continue
            if self.look_up(row.typed(before, index)):
                continue
            are_cities = min(token.population, row[before].population) >= CITY
            qualifies = not (token.is_unspaced or is_list) and self.gazetteer.is_qualifier(token.typed)
            if token.has(Tag.ZONE) or row[before].has(Tag.ZONE) or (are_cities and not qualifies):
                yield first, before
                first = index
        yield first, last

    def mention(self, row: Row, first: int, last: int) -> Mention:
        typed = row.typed(first, last)
        # A nickname is written as the name that it stands for.
        name = _tidy(row.text[row[first].start : row[last].start] + row[last].typed)
        is_region = self.gazetteer.is_qualifier(name)
        population = (first == last and row[first].population) or self.population(name)
        is_code = name.isupper() and row.capitals_count and (is_region or self.gazetteer.airport(name))
        if is_code or is_postcode(name):
            population = max(population or 0, CITY // 2)
        is_zone = first == last and row[first].has(Tag.ZONE)
        return Mention(MentionKind.PLACE, first, last, typed, name, None, 1, population, is_zone, is_region)

    def _look_up_whole(self, name: str) -> tuple[Tag, int] | None:
        """Quick enough for every span of a message: it tries no qualifier but a last word."""
        name = _tidy(name)
        head, _, last = name.rpartition(" ")
        is_qualified = bool(head) and len(last) > 2 and self.gazetteer.is_qualifier(last)
        is_name = is_qualified or self.gazetteer.named(key_of(name)) or is_zone_name(name)
        return self.look_up(name) if is_name else None

    def _look_up(self, name: str) -> tuple[Tag, int] | None:
        name = _tidy(name)
        if is_zone_name(name):
            return Tag.ZONE, CITY
        population = self.gazetteer.prominence(name)
        is_possessive = fold(name).endswith("'s") and (self.population(name[:-2]) or 0) >= (population or 0)
        return None if population is None or is_possessive else (Tag.PLACE, population)

    def _runs(self, row: Row) -> Iterator[_Span]:
        """Names take in the everyday words that belong to them: "Windy Hills", "Portland, OR"."""
        count = len(row.tokens)
        named = [row[index].is_name or self._doubles_as_place(row, index) for index in range(count)]
        for step, order in ((-1, range(1, count)), (1, range(count - 2, -1, -1))):
            for index in order:
                if not named[index] and named[index + step]:
                    named[index] = _extends_name(row, index, row[index + step])
        for index in range(1, count):
            follows_comma = index > 1 and row[index - 1].has(Tag.PAUSE) and named[index - 2]
            if follows_comma or (named[index - 1] and row[index].typed.isupper()):
                named[index] = named[index] or self._is_region_code(row, index)
        for index in range(1, count - 1):
            if named[index - 1] and named[index + 1] and self._joins_names(row, index):
                named[index] = True
        for is_named, indexes in groupby(range(count), named.__getitem__):
            if is_named:
                run = list(indexes)
                yield run[0], run[-1]

    def _names_in(self, row: Row, first: int, last: int) -> Iterator[_Span]:
        """A run is one name if it is written like one. Otherwise the known names in it stand alone."""
        for start, end in self.listed(row, *_trimmed(row, first, last)):
            known = [index for index in range(start, end + 1) if row[index].population]
            if end - start >= _LONGEST_GUESS[row[start].is_unspaced]:
                yield from ((index, index) for index in known)
            elif not known or self.look_up(row.typed(start, end)) or self._is_one_name(row, start, end):
                yield start, end
            else:
                yield from ((index, index) for index in known)

    def _is_one_name(self, row: Row, first: int, last: int) -> bool:
        if row[first].is_unspaced:
            is_address = all(
                token.population and len(token.typed) > 2 for token in row.tokens[first : last + 1]
            )
            has_city = any(token.population >= CITY for token in row.tokens[first : last + 1])
            is_spelt = name_character_share(row, row.typed(first, last)) == 1
            return (
                is_address
                or row[last].has(Tag.LANDMARK)
                or (is_spelt and row[first].population < CITY)
                or (not has_city and is_terse(row, first, last))
            )
        if (
            row[first].has(Tag.UNKNOWN)
            and not row.is_capitalised(first)
            and row[first].typed.istitle()
            and row[last].population
        ):
            return False  # the capital only begins a sentence
        if row[last].has(Tag.LANDMARK) or (row.is_capitalised(last) and row[first].typed[0].isupper()):
            return not row.lexicon.capitalises_nouns
        has_city = any(token.population >= CITY for token in row.tokens[first:last])
        is_qualified = self.gazetteer.is_qualifier(row[last].typed) and (
            row[last - 1].has(Tag.PAUSE) or row.before(first).has(Tag.AT)
        )
        return (
            is_qualified
            or (is_terse(row, first, last) and not has_city and row[last].population < CITY)
            or (last == first + 1 and len(row[first].typed) <= 3 and row[last].has(Tag.UNKNOWN))
        )

    def _joins_names(self, row: Row, index: int) -> bool:
        before, token, after = row.tokens[index - 1 : index + 2]
        if token.typed == ".":  # St. Ives
            return len(before.typed) <= 2
        if token.has(Tag.PAUSE):
            is_proper = (
                row.is_capitalised(index - 1) and row.is_capitalised(index + 1) and not after.population
            )
            is_region = not after.is_unspaced and self.gazetteer.is_qualifier(after.typed)
            # "Malaga, Valletta or Paphos" are three towns, though Valletta is a region too.
            if before.population and row[index + 2].has(Tag.AND, Tag.OR) and row[index + 3].is_name:
                return self.look_up(row.typed(index - 1, index + 1)) is not None
            return not row.before(index - 1).has(Tag.NOT) and (is_region or is_proper)
        is_proper = row.is_capitalised(index - 1) and row.is_capitalised(index + 1)
        return token.has(Tag.JOINT) and (
            is_proper or not token.typed[-1].isalpha() or row.before(index - 1).has(Tag.AT)
        )

    def _doubles_as_place(self, row: Row, index: int) -> bool:
        """Nice and OK are everyday words until "in" comes before them."""
        token, opener = row[index], row.before(index)
        if token.when or token.is_unspaced or token.has(Tag.KIN, Tag.OWN_NAME, Tag.SOMEWHERE, Tag.EVERYONE):
            return False
        is_capitalised, has_article = row.is_capitalised(index), row[index - 1].has(Tag.ARTICLE)
        if not opener.has(Tag.AT, Tag.FOR, Tag.FOLLOW, Tag.TOWARDS):
            is_plain = not token.has(*GRAMMAR) and not token.cue
            return is_capitalised and is_plain and (self.population(token.typed) or 0) >= CITY
        if (is_capitalised and token.typed.isupper()) or (has_article and token.has(*PERSONS)):
            return self.gazetteer.is_qualifier(token.typed) or bool(self.gazetteer.airport(token.typed))
        mark, after = row[index + 1], row[index + 2]
        is_initial = mark.typed == "." and len(token.typed) == 1  # U.S.
        if (
            is_capitalised
            and after.is_name
            and after.typed[0].isupper()
            and (mark.has(Tag.PAUSE) or is_initial)
        ):
            return True
        if (
            token.has(*GRAMMAR, Tag.HERE, Tag.THERE, Tag.FOLLOW, Tag.MARK)
            or mark.has(Tag.TOPIC)
            or token.value
        ):
            return False
        population = self.population(token.typed)
        if is_capitalised:
            return population is not None or not (token.cue or row.lexicon.capitalises_nouns)
        return opener.has(Tag.AT) and not has_article and (population or 0) >= CITY

    def _is_region_code(self, row: Row, index: int) -> bool:
        token, following = row[index], row[index + 1]
        if len(token.typed) != 2 or token.is_unspaced or not self.gazetteer.is_qualifier(token.typed):
            return False
        when = following.when
        # The "ON" of "LONDON ON FRIDAY" is no Ontario, but nobody says "on tomorrow".
        is_preposition = (
            token.has(Tag.BRIDGE) and when is not None and when.keys().isdisjoint(("days", "now"))
        )
        ends_phrase = (
            following is NOTHING or following.has(Tag.STOP) or (when is not None and not is_preposition)
        )
        is_word = token.has(Tag.COURTESY, Tag.GREETING, Tag.REPAIR, Tag.COPULA)
        return (row.is_capitalised(index) and token.typed.isupper()) or (ends_phrase and not is_word)

    def _respelt(self, row: Row, places: list[Mention]) -> list[Mention]:
        """With a well-known town for an unknown name that is one slip away from it.

        A name with its capital, in a message without other slips, may be a village: the geocoder is asked.
        """
        is_hasty = any(token.has(Tag.MISSPELT) for token in row.tokens)
        spans = [
            span
            for place in places
            if place.population is None
            and not _is_everyday(row, place)
            and (is_hasty or not row.is_capitalised(place.first))
            for span in _where_a_name_fits(row, place)
            if not any(
                other.population and other.chance > 0.5 and span[0] <= other.first <= span[1]
                for other in places
            )
        ]
        for first, last in spans[:_MOST_RESPELLINGS]:
            if town := self._town_meant(row, first, last):
                places = [place for place in places if place.last < first or place.first > last] + [town]
        return places

    def _town_meant(self, row: Row, first: int, last: int) -> Mention | None:
        typed = row.typed(first, last)
        near = self.gazetteer.near_misses(typed, same_initial=not is_unspaced(typed))
        if not near or near[0].population < CITY or not (town := self.gazetteer.place(near[0].id)):
            return None
        name = (town.stands_for or town.name).in_language(row.lexicon.codes[0] if is_unspaced(typed) else "")
        if (not is_unspaced(typed) or len(typed) > 2) and fold(name)[0] != fold(typed)[0]:
            return None
        if len(row.tokens) > 3 and not any(
            token.cue or token.when is not None or token.has(Tag.AT) for token in row.tokens
        ):
            return None
        guess = weighed(
            row, Mention(MentionKind.PLACE, first, last, typed, name, population=CITY // 2), self.gazetteer
        )
        return replace(guess, population=near[0].population, is_respelt=True) if guess.chance > 0.6 else None


def _is_everyday(row: Row, place: Mention) -> bool:
    return all(token.has(Tag.EVERYDAY) for token in row.tokens[place.first : place.last + 1])


def _where_a_name_fits(row: Row, guess: Mention) -> Iterator[_Span]:
    """Without spaces, everyday words may spell the rest of a name, as far as its time or its cue."""
    if not row[guess.first].is_unspaced:
        yield from [(guess.first, guess.last)] * (
            guess.chance > 0.1
            and len(guess.typed) > 4
            and not row[guess.first - 1].has(Tag.ARTICLE, *PERSONS)
        )
        return

    def is_edge(token: Token, *tags: Tag) -> bool:
        return token is NOTHING or token.when is not None or token.has(Tag.STOP, Tag.PAUSE, Tag.STRONG, *tags)

    firsts = (
        at
        for at in range(guess.first, guess.first - 3, -1)
        if is_edge(row[at - 1], Tag.AT, Tag.TOWARDS, Tag.FOLLOW, Tag.ASK)
    )
    lasts = (
        at
        for at in range(guess.last, guess.last + 3)
        if is_edge(row[at + 1], Tag.BRIDGE, Tag.FOLLOW, Tag.ASK, Tag.FUTURE)
    )
    first, last = next(firsts, None), next(lasts, None)
    if first is not None and last is not None and 2 <= len(row.typed(first, last)) <= 6:
        yield first, last


def _postcodes(row: Row) -> Iterator[_Span]:
    for first, token in enumerate(row.tokens):
        if row[first - 1].has(Tag.AT, Tag.FOR, Tag.TOPIC) and token.when is None:
            ends = [
                last
                for last in range(first, min(first + 6, len(row.tokens)))
                if is_postcode(row.typed(first, last))
            ]
            yield from ((first, last) for last in ends[-1:])


def _extends_name(row: Row, index: int, neighbour: Token) -> bool:
    token = row[index]
    if token.has(Tag.LANDMARK) and neighbour.start < token.start:
        return True
    if token.when is not None or token.has(*_NEVER_IN_A_NAME, Tag.TOPIC, Tag.NOT, Tag.TOWARDS, Tag.FROM):
        return False
    if token.cue and not any(other.cue for other in row.tokens if other is not token):
        return False
    if neighbour.population >= CITY and token.has(Tag.OUTING, Tag.ERRAND, Tag.KIN):
        return False
    if token.is_unspaced:
        is_fragment = len(token.typed) == 1 and token.typed in row.lexicon.name_characters
        return (is_fragment or token.has(Tag.NUMBER)) and neighbour.has(Tag.UNKNOWN)
    return row.is_capitalised(index) and neighbour.typed[0].isupper() and not row.lexicon.capitalises_nouns


def _trimmed(row: Row, first: int, last: int) -> _Span:
    """Without the stray words of "visiting Oslo soonish"."""
    is_alone = is_terse(row, first, last)
    if row[first].is_unspaced and not is_alone and not row[last].has(Tag.LANDMARK):
        rare = [at for at in range(first, last + 1) if row[at].population or not row[at].has(Tag.EVERYDAY)]
        return (rare[0], rare[-1]) if rare and len(row.typed(rare[0], rare[-1])) > 1 else (first, last)
    is_unknown = not any(token.population for token in row.tokens[first : last + 1])
    if is_alone and is_unknown and row.before(first).has(Tag.AT):
        return first, last
    capitals = [index for index in range(first, last + 1) if row.is_capitalised(index)]
    if capitals:
        while first < capitals[0] and not row[first].typed[0].isupper() and not row[first].population:
            first += 1
        while last > capitals[-1] and row[last].has(Tag.UNKNOWN, Tag.PAUSE):
            last -= 1
    return first, last


def _tidy(name: str) -> str:
    """A script that needs no spaces is sometimes typed with them."""
    return "".join(name.split()) if " " in name and is_unspaced(name[0]) and is_unspaced(name[-1]) else name
