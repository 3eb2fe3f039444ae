"""What is special about a message that was spoken: a misheard place, and showing what was heard."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from agent.asker import Asker
from agent.chat import Incoming, Reply
from agent.domain.folding import fold
from agent.domain.question import Focus
from agent.languages import languages
from agent.languages.locale import Locale
from agent.languages.variants import base_of
from agent.reading.reader import Reader
from agent.reading.script import language_of
from agent.replies.voice import word_heard, word_repair
from agent.sources.places.gazetteer import Gazetteer
from agent.sources.places.spelling import key_of

WELL_KNOWN_WEIGHT = 500_000  # among smaller places, almost any two syllables are a name
LONGEST_REPAIRED = 200  # characters
MOST_TRIALS = 6  # each one reads the sentence again


@dataclass(frozen=True)
class Heard:
    incoming: Incoming  # to be answered
    transcript: str
    repair: tuple[str, str] | None = None  # the words that were heard, and the place that they are taken for

    def shown_in(self, reply: Reply, locale: Locale) -> Reply:
        lines = (
            word_heard(self.transcript, locale),
            self.repair and word_repair(*self.repair, locale),
            reply.note,
        )
        return replace(reply, note="\n".join(filter(None, lines)))


class _SoundIndex:
    """Well-known places, by their sound in one language."""

    def __init__(self, gazetteer: Gazetteer, language: str) -> None:
        table = _table(language)
        self._rules = [(re.compile(pattern), merged) for pattern, merged in table["sounds"]]
        self._pinyin = {
            ord(character): f"{sound} " for character, sound in gazetteer.pronunciations().items()
        }
        self._names: dict[str, str] = {}
        for place in gazetteer.well_known(WELL_KNOWN_WEIGHT):
            key = key_of(name := place.in_language(language))
            if re.fullmatch(f"{table['name_character']}+", key):
                self._names.setdefault(self._sound(key), name)

    def name_like(self, words: str) -> str | None:
        name = self._names.get(self._sound(key := key_of(words)))
        return name if name and key_of(name) != key else None

    def _sound(self, key: str) -> str:
        sound = key.translate(self._pinyin)
        for pattern, merged in self._rules:
            sound = pattern.sub(merged, sound)
        return sound


class Hearing:
    def __init__(self, reader: Reader, gazetteer: Gazetteer) -> None:
        self._reader = reader
        self._gazetteer = gazetteer
        self._indexes: dict[str, _SoundIndex] = {}

    async def review(self, asker: Asker) -> Heard:
        incoming, text = asker.incoming, asker.incoming.text
        # A yes confirms what they have read. Were it only a proposal too, none could be accepted by voice.
        if self._reader.is_yes(text):
            return Heard(replace(incoming, heard=False), text)
        language = (written := language_of(text)) and base_of(written)
        if not language or "sounds" not in _table(language) or len(text) > LONGEST_REPAIRED:
            return Heard(incoming, text)
        if language not in self._indexes:
            self._indexes[language] = await asyncio.to_thread(_SoundIndex, self._gazetteer, language)
        return self._repaired(asker, language) or Heard(incoming, text)

    def _repaired(self, asker: Asker, language: str) -> Heard | None:
        """The transcript with the first soundalike that reads as a place and leaves no unknown one."""
        incoming, text = asker.incoming, asker.incoming.text
        named = self._places_in(text)
        known = {name for name in named if self._gazetteer.prominence(name) or asker.place_called(name)}
        for words in islice(self._suspects(text, named - known, language), MOST_TRIALS):
            place = self._indexes[language].name_like(words)
            if place and not (
                asker.place_called(words) or any(words in name or name in words for name in known)
            ):
                repaired = text.replace(words, place, 1)
                if place not in known and self._places_in(repaired) == known | {place}:
                    return Heard(replace(incoming, text=repaired), text, (words, place))
        return None

    def _places_in(self, text: str) -> set[str]:
        reading = self._reader.read(text)
        if reading.call:
            return set(filter(None, [reading.call.values.get("place")]))
        questions = reading.questions or reading.guess
        named = {place for question in questions for place in question.places}
        return named or set(filter(None, [self._reader.place_alone(text)]))

    def _suspects(self, text: str, unknown: set[str], language: str) -> Iterator[str]:
        """Words that may be a misheard name."""
        table = _table(language)
        if "everyday" not in table:
            yield from (name for name in sorted(unknown) if not name.isupper())  # capitals are a code
            return
        if len(plain := fold(text)) != len(text):
            plain = text
        masked = re.sub(table["everyday"], lambda word: " " * len(word[0]), plain)
        for run in re.finditer(f"{table['name_character']}{{2,}}", masked):
            # The place is named before the topic.
            if self._reader.focus(text[: run.start()]) is Focus.GENERAL:
                yield text[run.start() : run.end()]


def _table(language: str) -> Mapping[str, Any]:
    return languages()[language].table("voice")
