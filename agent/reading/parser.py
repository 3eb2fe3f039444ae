"""A text as its row of tokens and its mentions."""

from collections.abc import Sequence
from functools import lru_cache

from cachetools import LRUCache

from agent.domain.question import Question
from agent.reading.clauses import Excerpt, Inquiry, split_inquiries
from agent.reading.date_order import writes_day_first
from agent.reading.lexicon import lexicon_for
from agent.reading.mentions import Mention, MentionKind
from agent.reading.namesakes import qualified
from agent.reading.pieces import LONGEST_TEXT
from agent.reading.place_evidence import LEAST_CHANCE
from agent.reading.place_names import PlaceFinder
from agent.reading.row import Row
from agent.reading.situation import ANYONE, Speaker
from agent.reading.time_phrases import find_times
from agent.reading.time_words import settle_time_words
from agent.reading.tokens import Token, tokenise
from agent.sources.places.gazetteer import Gazetteer

_HOPELESS = 0.015  # the chance of being a place
_MOST_LONG_SHOTS = 2
_RECENT = 32  # messages


class Parser:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.finder = PlaceFinder(gazetteer)
        self._places = lru_cache(maxsize=4)(self.finder.find)  # a row may be read against several contexts
        self._recent: LRUCache[object, Sequence[Token]] = LRUCache(_RECENT)

    def row(self, text: str, speaker: Speaker = ANYONE, previous: Question | None = None) -> Row:
        lexicon = lexicon_for(text, speaker.language)
        tokens = tokenise(lexicon.scan(text), lexicon, self.finder.look_up_whole, speaker.names)
        self._recent[text, lexicon.codes, *speaker.names] = tokens
        return Row(text, settle_time_words(tokens, previous.when if previous else None), lexicon)

    def message(self, row: Row, speaker: Speaker = ANYONE, previous: Question | None = None) -> Excerpt:
        found = [one for one in self._places(row, speaker.may_mistype) if one.chance >= LEAST_CHANCE]
        places = qualified(row, found, previous, self.finder.gazetteer)
        taken = {at for one in places if one.chance > 0.5 for at in range(one.first, one.last + 1)}
        is_open = any("order" in (token.when or ()) for token in row.tokens)
        day_first = is_open and speaker.home is not None and writes_day_first(speaker.home.zone)
        times = find_times(row, taken, previous.targets[-1].when if previous else None, day_first)
        return Excerpt(row, range(len(row.tokens)), sorted([*places, *times], key=lambda one: one.first))

    def long_shots(self, row: Row, speaker: Speaker) -> list[Mention]:
        """The likeliest of the words that are too unlikely to count as a mention of a place."""
        names = (one for one in self._places(row, speaker.may_mistype) if one.kind is MentionKind.PLACE)
        unlikely = [one for one in names if _HOPELESS < one.chance < LEAST_CHANCE]
        return sorted(unlikely, key=lambda one: -one.chance)[:_MOST_LONG_SHOTS]

    def earlier(self, text: str, speaker: Speaker) -> list[Inquiry]:
        """Of a message that another leans on. Its tokens are often still at hand."""
        text = text[:LONGEST_TEXT]
        lexicon = lexicon_for(text, speaker.language)
        tokens = self._recent.get((text, lexicon.codes, *speaker.names))
        row = Row(text, settle_time_words(tokens), lexicon) if tokens else self.row(text, speaker)
        return split_inquiries(row, self.message(row, speaker).mentions) if row.tokens else []
