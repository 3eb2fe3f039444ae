"""The word files as pattern trees. A language's are built when a message first needs them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from typing import Any

from agent.domain.question import Focus, Intent
from agent.languages import languages
from agent.reading.numerals import NumberWords
from agent.reading.patterns import PatternTree, Scan, Slots, Value, expand
from agent.reading.script import vocabularies_for


class Tag(StrEnum):
    """What a word does in a sentence. docs/language.md explains those that the word files give."""

    PARTICLE = auto()
    FILLER = auto()
    ARTICLE = auto()
    SELF = auto()
    YOU = auto()
    OTHER = auto()
    KIN = auto()
    POSSESSIVE = auto()
    CONTRACTION = auto()
    ERRAND = auto()

    ASK = auto()
    ASKS_FIRST = auto()
    ASKS_LAST = auto()
    WHETHER = auto()
    OR_NOT = auto()
    HOW_IS = auto()
    NEED = auto()
    TOPIC = auto()
    AMBIENT = auto()
    IS_IT = auto()
    IT_IS = auto()
    COPULA = auto()
    REMARK = auto()
    VETO = auto()
    ASIDE = auto()
    DICTATION = auto()

    PAST = auto()
    PERFECT = auto()
    FUTURE = auto()
    USUALLY = auto()
    VERIFY = auto()
    HEARSAY = auto()
    UNDATED = auto()
    EARLY = auto()
    LATE = auto()
    THEN = auto()

    AT = auto()
    AT_AFTER = auto()
    FOR = auto()
    FROM = auto()
    FROM_AFTER = auto()
    TOWARDS = auto()
    TOWARDS_AFTER = auto()
    ARRIVE = auto()
    RETURN = auto()
    STAY = auto()
    BY_THEN = auto()
    HERE = auto()
    THERE = auto()
    SOMEWHERE = auto()
    LANDMARK = auto()
    JOINT = auto()
    COMMON = auto()

    AND = auto()
    OR = auto()
    TO = auto()
    BETWEEN = auto()
    BRIDGE = auto()
    STOP = auto()
    PAUSE = auto()
    OPENER = auto()
    FOLLOW = auto()
    NOT = auto()
    NOT_AFTER = auto()
    REPAIR = auto()
    THE_ONE = auto()
    ABANDONED = auto()
    BOTH = auto()
    ADD = auto()
    SWAP = auto()

    WHEN = auto()
    WHICH_DAY = auto()
    LAST_TIME = auto()
    NEXT_TIME = auto()
    CEASE = auto()
    COMPARE = auto()
    LESS = auto()
    THAN = auto()
    THAN_AFTER = auto()
    SUITS = auto()
    FEASIBLE = auto()
    OUTING = auto()

    TELL = auto()
    NOTIFY = auto()
    REMIND = auto()
    WHENEVER = auto()
    CHANGE = auto()
    DAILY = auto()
    WEEKDAYS = auto()
    EVERY = auto()
    EVERYONE = auto()
    BRIEFING = auto()
    ALERT = auto()
    UNWATCHED = auto()
    MOVE = auto()
    CANCEL = auto()
    ADOPT = auto()
    GROUP = auto()
    MY_HOME = auto()
    LIVES = auto()

    GREETING = auto()
    THANKS = auto()
    FAREWELL = auto()
    ABILITIES = auto()
    COURTESY = auto()

    # The engine gives the rest.
    STRONG = auto()  # a cue that is about little else than weather or time
    NUMBER = auto()
    MARK = auto()  # punctuation or an emoji
    PLACE = auto()
    ZONE = auto()
    OWN_NAME = auto()  # one of the person's names for places
    UNKNOWN = auto()
    EVERYDAY = auto()  # unknown or a place's name, but also an everyday word or a part of one
    MISSPELT = auto()


@dataclass(frozen=True)
class Sense:
    tags: frozenset[Tag] = frozenset()
    cue: tuple[Intent, Focus] | None = None
    when: Slots | None = None
    value: Slots | None = None  # a threshold, a unit or a language
    name: str | None = None  # of the zone or place that the words stand for


@dataclass(frozen=True)
class _Vocabulary:
    """What one folder's file says."""

    words: PatternTree[Sense] = field(default_factory=PatternTree)
    arithmetic: PatternTree[str] = field(default_factory=PatternTree)
    answers: PatternTree[str] = field(default_factory=PatternTree)


@dataclass(frozen=True)
class Lexicon:
    """A language's words, then those of the languages that it builds on or mixes with."""

    codes: tuple[str, ...]
    words: tuple[PatternTree[Sense], ...]
    arithmetic: tuple[PatternTree[str], ...]
    answers: tuple[PatternTree[str], ...]
    numbers: NumberWords
    lists: Mapping[str, PatternTree[Value]]
    keeps_accents: bool
    capitalises_nouns: bool
    name_characters: frozenset[str]
    often_misspelt: tuple[str, ...]

    def scan(self, text: str) -> Scan:
        return Scan(text, self.numbers, self.lists, self.keeps_accents)

    def senses(self, scan: Scan, start: int) -> Iterator[tuple[int, Sense, Slots]]:
        for tree in self.words:
            yield from scan.matches(tree, start)


def lexicon_for(text: str, otherwise: str | None = None) -> Lexicon:
    """`otherwise` is the conversation's language, for a text that does not show its own."""
    return load_lexicon(vocabularies_for(text, otherwise))


@cache
def load_lexicon(codes: tuple[str, ...]) -> Lexicon:
    tables = [languages()[code].table("words") for code in codes]
    writing = languages()[codes[0]].table("writing")
    keeps_accents = writing.get("keeps_accents", False)
    lists: dict[str, PatternTree[Value]] = defaultdict(PatternTree)
    numbers: dict[str, Any] = {}
    for table in tables:
        numbers = {**table.get("numbers", {}), **numbers}
        for name, entries in table.get("lists", {}).items():
            for pattern, value in entries.items():
                lists[name].add(pattern, value, keeps_accents)
    vocabularies = [_vocabulary(code) for code in codes]
    misspelt = (
        phrase for table in tables for phrase in expand(table.get("often_misspelt", ""), keeps_accents)
    )
    return Lexicon(
        codes,
        tuple(one.words for one in vocabularies),
        tuple(one.arithmetic for one in vocabularies),
        tuple(one.answers for one in vocabularies),
        NumberWords(**numbers),
        dict(lists),
        keeps_accents,
        writing.get("capitalises_nouns", False),
        frozenset("".join(table.get("name_characters", "") for table in tables)),
        tuple(str(phrase[0]) for phrase in misspelt),
    )


@cache
def _vocabulary(code: str) -> _Vocabulary:
    language, built = languages()[code], _Vocabulary()
    table, keeps_accents = language.table("words"), language.table("writing").get("keeps_accents", False)
    for pattern, sense in _senses(table):
        built.words.add(pattern, sense, keeps_accents)
    for name, tree in (("arithmetic", built.arithmetic), ("answers", built.answers)):
        for meaning, pattern in table.get(name, {}).items():
            tree.add(pattern, meaning, keeps_accents)
    return _Vocabulary(built.words.compacted(), built.arithmetic.compacted(), built.answers.compacted())


def _senses(table: Mapping[str, Any]) -> Iterator[tuple[str, Sense]]:
    for tag, pattern in table.get("words", {}).items():
        yield pattern, Sense(frozenset({Tag(tag)}))
    for intent, strengths in table.get("cues", {}).items():
        for strength, cues in strengths.items():
            tags = {"strong": frozenset({Tag.STRONG}), "weak": frozenset[Tag]()}[strength]
            yield from (
                (pattern, Sense(tags, (Intent(intent), Focus(focus)))) for focus, pattern in cues.items()
            )
    for kind, tag in (("zones", Tag.ZONE), ("places", Tag.PLACE)):
        yield from (
            (pattern, Sense(frozenset({tag}), name=name)) for name, pattern in table.get(kind, {}).items()
        )
    yield from ((pattern, Sense(when=fields)) for pattern, fields in table.get("when", {}).items())
    yield from ((pattern, Sense(value=fields)) for pattern, fields in table.get("values", {}).items())
