"""A text as the likeliest row of known words, place names and unknown pieces.

The whole row is weighed, because without spaces the longest match may straddle two words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from agent.domain.folding import fold
from agent.domain.question import Focus, Intent
from agent.reading.everyday import is_everyday
from agent.reading.lexicon import Lexicon, Sense, Tag
from agent.reading.patterns import Scan, Slots
from agent.reading.pieces import UNSPACED, is_inside_a_word, is_unspaced, split_pieces

# Gives a name's kind (PLACE or ZONE) and its population.
NameLookup = Callable[[str], tuple[Tag, int] | None]

CITY = 100_000  # people; a name this big is taken for a place wherever it stands
_LONGEST_NAME = {True: 9, False: 5}  # pieces, in scripts without spaces and with them
_REFERENCE = re.compile(
    r"""-?\d{1,2}\.\d+[ ]?°?[ ]?[NS]?[,\uff0c ][ ]?-?\d{1,3}\.\d+(?:[ ]?°?[ ]?[EW]\b)?  # coordinates
      | -?\d{1,2},\d+[ ]?[; ][ ]?-?\d{1,3},\d+                                         # with decimal commas
      | \#\d{4,} | [a-z]+@[a-z_]+                                                      # `Place.reference`
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PAUSE = re.compile(f"{UNSPACED.pattern} +{UNSPACED.pattern}")
PERSONS = (Tag.SELF, Tag.YOU, Tag.OTHER)
GRAMMAR = (Tag.PARTICLE, Tag.ARTICLE, *PERSONS, Tag.ASK, Tag.NEED, Tag.AT, Tag.FOR, Tag.AND, Tag.OR, Tag.TO)
_INHERITED = frozenset(
    {Tag.ASK, Tag.IS_IT, Tag.WHEN, Tag.WHICH_DAY, Tag.WHETHER, Tag.TOPIC, Tag.PAST, Tag.FUTURE, Tag.OTHER}
)
_NAMES = frozenset({Tag.PLACE, Tag.ZONE, Tag.UNKNOWN})


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    typed: str  # but words that stand for a zone or a place are written as its name
    start: int
    end: int
    tags: frozenset[Tag] = frozenset()
    cue: tuple[Intent, Focus] | None = None
    when: Slots | None = None
    value: Slots | None = None
    number: Decimal | None = None
    population: int = 0

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def is_unspaced(self) -> bool:
        return is_unspaced(self.typed)

    @property
    def is_name(self) -> bool:
        """A place, or a word that nothing else explains."""
        return not self.tags.isdisjoint(_NAMES)


NOTHING = Token("", 0, 0)  # what stands before the first token and after the last
_Candidate = tuple[int, int, Token]  # where it ends, and what it costs: 10 for an everyday word


def tokenise(
    scan: Scan, lexicon: Lexicon, look_up: NameLookup | None = None, own_names: Sequence[str] = ()
) -> list[Token]:
    tokens = _with_everyday_words(_cheapest_row(scan, lexicon, look_up, own_names), lexicon)
    slips = {token.start: word for token in tokens if (word := _word_meant(token, lexicon))}
    if not slips:
        return tokens
    scan.respell(slips)
    return [
        replace(token, tags=token.tags | {Tag.MISSPELT})
        if any(token.start <= start < token.end for start in slips)
        else token
        for token in _with_everyday_words(_cheapest_row(scan, lexicon, look_up, own_names), lexicon)
    ]


def _with_everyday_words(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Without spaces, a word may also be a piece and the end of its neighbour."""

    def words_with(token: Token, before: Token, after: Token) -> Iterator[str]:
        yield token.typed
        if token.is_unspaced and (len(token.typed) == 1 or 0 < token.population < CITY * 5):
            # A neighbour that is understood keeps its characters from a town's name.
            if (
                before.end == token.start
                and (len(token.typed) == 1 or before.has(Tag.UNKNOWN))
                and not before.population
            ):
                yield before.typed[-1:] + token.typed[0]
            if after.start == token.end and len(token.typed) == 1 and not after.population:
                yield token.typed + after.typed[:1]

    row = [NOTHING, *tokens, NOTHING]
    return [
        replace(token, tags=token.tags | {Tag.EVERYDAY})
        if token.is_name
        and any(is_everyday(fold(word), lexicon.codes) for word in words_with(token, before, after))
        else token
        for before, token, after in zip(row, tokens, row[2:], strict=False)
    ]


def capitals_count(text: str) -> bool:
    """False where every word has one, so that they mark no name."""
    return any(word[0].islower() for word in text.split())


def is_segmented(text: str) -> bool:
    """Whether a script without spaces is typed with one after every word, so that they mark no pause."""
    return 4 * text.count(" ") >= len(text)


def _word_meant(token: Token, lexicon: Lexicon) -> str | None:
    """The word that an unknown one is a slip of the finger away from."""
    if token.tags != {Tag.UNKNOWN} or len(typed := token.typed.lower()) < 4:
        return None
    from rapidfuzz.distance import OSA  # few messages have a slip, and the library weighs megabytes

    for word in lexicon.often_misspelt:
        slips = 2 if len(word) > 7 and word[0] == typed[0] else 1
        # Among short words, only two letters changing places is more likely a slip than another word.
        is_near = OSA.distance(typed, word, score_cutoff=slips) <= slips
        if is_near and (len(word) > 5 or sorted(word) == sorted(typed)):
            return word
    return None


def _cheapest_row(
    scan: Scan, lexicon: Lexicon, look_up: NameLookup | None, own_names: Sequence[str]
) -> list[Token]:
    count = len(scan.pieces)
    words = [list(_words(scan, start, lexicon)) for start in range(count)]
    names = defaultdict(list)
    if look_up:
        known = _names(scan, _name_spans(scan, words), look_up)
        for start, name in (*_references(scan), *_own_names(scan, own_names, lexicon), *known):
            names[start].append(name)
    best: dict[int, tuple[int, int, Token]] = {}  # by end: the cost so far, the last token and its start
    for start in range(count):
        so_far = best[start][0] if start else 0
        candidates = [*words[start], *_numbers(scan, start), *names[start]]
        if all(end > start + 1 for end, _, _ in words[start]):
            candidates.append(_stray(scan, start))
        for end, cost, token in candidates:
            if end not in best or so_far + cost < best[end][0]:
                best[end] = (so_far + cost, start, token)
    tokens = []
    while count:
        _, start, token = best[count]
        if count > start + 1 and not token.is_name and not token.has(Tag.OWN_NAME):
            token = replace(token, tags=token.tags.union(*_inherited(token, words, start, count)))
        if (
            token.has(Tag.OR_NOT)
            and 0 < start < count < len(scan.pieces)
            and scan.pieces[start - 1].text == scan.pieces[count].text
        ):
            token = replace(token, tags=token.tags | {Tag.ASK, Tag.WHETHER})
        tokens.append(token)
        count = start
    return tokens[::-1]


def _inherited(
    phrase: Token, words: Sequence[Sequence[_Candidate]], start: int, end: int
) -> Iterator[frozenset[Tag]]:
    """What a phrase keeps of its words: "will it rain" still asks, and "be in" still opens a place."""
    frames = (Tag.SUITS, Tag.WHETHER, Tag.IS_IT, Tag.HOW_IS, Tag.FEASIBLE, Tag.ASK)
    is_frame = bool(phrase.cue or phrase.has(*frames)) and not phrase.has(Tag.WHENEVER)
    for first in range(start, end):
        for last, _, word in words[first]:
            if last <= end and is_frame:
                yield word.tags & _INHERITED
            if first == start and last < end and phrase.when is None:
                yield word.tags & {Tag.ASKS_FIRST}
            if (
                first > start
                and last == end
                and (word.has(Tag.AT) or (word.has(Tag.ASK) and word.is_unspaced))
            ):
                yield (
                    word.tags & {Tag.AT, Tag.ASK, Tag.ASKS_LAST, Tag.WHETHER}
                    if phrase.when is None
                    else frozenset()
                )


def _token(scan: Scan, start: int, end: int, *tags: Tag) -> Token:
    first, last = scan.pieces[start].start, scan.pieces[end - 1].end
    return Token(scan.text[first:last], first, last, frozenset(tags))


def _words(scan: Scan, start: int, lexicon: Lexicon) -> Iterator[_Candidate]:
    by_end: dict[int, Token] = {}
    for end, sense, slots in lexicon.senses(scan, start):
        by_end[end] = _with_sense(by_end.get(end) or _token(scan, start, end), sense, slots)
    for end, token in by_end.items():
        if (
            " " in token.typed
            and (token.when is None or "weeks" in token.when)
            and _PAUSE.search(token.typed)
            and not is_segmented(scan.text)
        ):
            continue
        runs_on = len(following := scan.text[token.end : token.end + 2]) == 2 and following.isalpha()
        if runs_on and token.tags == {Tag.FAREWELL} and token.is_unspaced:
            continue  # "see you tomorrow" is also how "can we see the sun tomorrow" begins
        if token.has(Tag.CONTRACTION) and not token.typed.isalpha():
            token = _token(scan, start, end, Tag.SELF)  # "we'd" is no Wednesday
        if token.tags == {Tag.COMMON} and not token.cue and token.when is None:
            token = replace(token, tags=token.tags | {Tag.UNKNOWN})
        yield end, _cost(token), token


def _cost(word: Token) -> int:
    if word.tags == {Tag.LANDMARK}:
        return 15  # more often a piece of a name than a word by itself
    if word.tags >= {Tag.STRONG, Tag.HOW_IS}:
        return 11  # its first character may be the last of a day's name
    if word.when is not None and "needs" in word.when:
        return (
            30 if word.when["needs"] == "nothing" and word.is_unspaced else 11
        )  # it is no time by itself, so it loses to a day that it is a part of
    if word.when is not None and not word.when.keys().isdisjoint(("weekday", "days")) and word.is_unspaced:
        return 7  # its last character may be the first of a cue
    return 8 if word.has(Tag.STRONG) else 9 if word.when is not None or word.has(Tag.VETO) else 10


def _with_sense(token: Token, sense: Sense, slots: Slots) -> Token:
    if sense.name:
        return replace(
            token,
            typed=sense.name.format_map(slots),
            tags=sense.tags | (token.tags & {Tag.THE_ONE}),
            population=CITY,
        )
    when, value = token.when, token.value
    # Of two times that the same words may be, "the year 2025" is likelier than "2025 years".
    if sense.when is not None and (when is None or ("count" in when and "year" in slots)):
        when = {**slots, **sense.when}
        if "hour" in when and re.search(r"(?<![\d:/.-])0\d[:.h]", token.typed):
            when = {"clock": "24h", **when}
    if value is None and sense.value is not None:
        value = {**slots, **sense.value}
    return Token(
        token.typed, token.start, token.end, token.tags | sense.tags, token.cue or sense.cue, when, value
    )


def _numbers(scan: Scan, start: int) -> Iterator[_Candidate]:
    for value, end, _ in scan.numerals[start]:
        yield end, 19, replace(_token(scan, start, end, Tag.NUMBER), number=value)


def _stray(scan: Scan, start: int) -> _Candidate:
    cost, tag = (30, Tag.UNKNOWN) if scan.pieces[start].text.isalnum() else (11, Tag.MARK)
    return start + 1, cost, _token(scan, start, start + 1, tag)


def _name_spans(scan: Scan, words: Sequence[Sequence[_Candidate]]) -> Iterator[tuple[int, int]]:
    """The spans worth looking up. The gazetteer knows no grammar: to it "Portland or" is in Oregon."""
    pieces = scan.pieces
    spans = [(start, end, token) for start, row in enumerate(words) for end, _, token in row]
    exact = {(start, end) for start, end, _ in spans}
    covered = {index for start, end in exact for index in range(start, end)}
    barriers = {start: end for start, end, token in reversed(spans) if _is_in_no_name(token)}
    inner = {index for start, end in barriers.items() for index in range(start + 1, end)}
    grammar = {start for start, end, token in spans if end == start + 1 and _is_grammar(token, scan.text)}
    unspaced = [piece.is_unspaced for piece in pieces]
    for start, first in enumerate(pieces):
        if not first.text.isalpha() or start in grammar or is_inside_a_word(pieces, start):
            continue
        # A name without spaces is short if everyday words spell it, or if it begins inside one.
        is_spelt = unspaced[start] and (start in inner or covered.issuperset(range(start, start + 5)))
        limit = min(start + (4 if is_spelt else _LONGEST_NAME[unspaced[start]]), len(pieces))
        for index in range(start, limit):
            limit = min(limit, barriers.get(index, limit + 1) - 1)
            if index >= limit or (unspaced[index] != unspaced[start] and pieces[index].text.isalnum()):
                break
            is_word = (start, index + 1) in exact or (unspaced[start] and index == start)
            is_end = pieces[index].text[-1].isalnum() and not is_inside_a_word(pieces, index + 1)
            if is_end and index not in grammar and not is_word:
                yield start, index + 1


def _is_grammar(token: Token, text: str) -> bool:
    """False of a small word that has a capital, as in "Round Rock" and "Portland OR"."""
    if token.is_unspaced or not token.has(*GRAMMAR) or not token.typed[0].isalpha():
        return False
    has_capital = len(token.typed) > 1 and (
        token.typed.isupper() or (token.start > 0 and token.typed.istitle())
    )
    return not has_capital or text.isupper() or not (capitals_count(text) or token.typed.isupper())


def _names(
    scan: Scan, spans: Iterable[tuple[int, int]], look_up: NameLookup
) -> Iterator[tuple[int, _Candidate]]:
    for start, end in spans:
        if found := look_up(scan.text[scan.pieces[start].start : scan.pieces[end - 1].end]):
            token = replace(_token(scan, start, end, found[0]), population=found[1])
            # A village loses to two everyday words that spell its name.
            is_likely = token.population >= CITY or (end > start + 1 and token.typed.istitle())
            yield start, (end, 12 if is_likely else 19 if token.population >= CITY / 4 else 21, token)


def _own_names(scan: Scan, names: Sequence[str], lexicon: Lexicon) -> Iterator[tuple[int, _Candidate]]:
    texts = [piece.text for piece in scan.pieces]
    for name in names:
        wanted = [piece.text for piece in split_pieces(name, lexicon.keeps_accents)]
        for start in range(len(texts) if wanted else 0):
            if texts[start : (end := start + len(wanted))] == wanted:
                yield start, (end, 5, replace(_token(scan, start, end, Tag.OWN_NAME), typed=name))


def _references(scan: Scan) -> Iterator[tuple[int, _Candidate]]:
    for match in _REFERENCE.finditer(scan.text):
        start, end = (sum(piece.start < edge for piece in scan.pieces) for edge in match.span())
        if start < end and scan.pieces[start].start == match.start():
            yield start, (end, 5, replace(_token(scan, start, end, Tag.PLACE), population=CITY))


def _is_in_no_name(token: Token) -> bool:
    """Ending a look-up at such words is what keeps a message quick."""
    if len(token.typed) == 1 and token.is_unspaced:
        return token.has(Tag.WHETHER, Tag.COPULA, Tag.SELF, Tag.YOU) or token.tags >= {Tag.BRIDGE, Tag.AT}
    is_day = token.when is not None and ("days" in token.when or "now" in token.when)
    is_function = token.has(*PERSONS, Tag.TELL, Tag.IS_IT, Tag.HERE, Tag.PAUSE, Tag.TOPIC, Tag.AMBIENT)
    return is_day or is_function or (token.is_unspaced and token.has(Tag.STRONG, Tag.VETO, *GRAMMAR))
