"""Reads a language's files off the event loop. That takes a fifth of a second, and other chats go on."""

import asyncio
from collections.abc import Callable, Hashable
from datetime import date

from agent.languages import languages
from agent.languages.locale import Locale
from agent.model.figures.phrases import phrases_in
from agent.model.figures.statements import statements
from agent.reading.everyday import has_everyday_words
from agent.reading.lexicon import load_lexicon
from agent.reading.script import vocabularies_for


class LanguageFiles:
    """A language that nobody uses is never loaded, since each costs megabytes."""

    def __init__(self) -> None:
        self._loaded: set[Hashable] = set()
        self._loading = asyncio.Lock()

    async def load(self, language: str, text: str = "") -> None:
        """What is needed to read the text, and to answer in the language."""
        await self._once(_load, language, vocabularies_for(text, language))

    async def load_checks(self, language: str) -> None:
        """What is needed to check a model's words in the language."""
        await self._once(_load_checks, language)

    async def _once(self, load: Callable[..., None], *arguments: Hashable) -> None:
        if (load, arguments) not in self._loaded:
            async with self._loading:
                await asyncio.to_thread(load, *arguments)
            self._loaded.add((load, arguments))


def _load(language: str, vocabularies: tuple[str, ...]) -> None:
    lexicon = load_lexicon(vocabularies)
    lexicon.scan("".join(lexicon.numbers.han_digits[:1]))  # such numerals need a library
    for code in vocabularies:
        has_everyday_words(code)
    locale = Locale(language)
    locale.say("")
    locale.day(date.min)
    locale.number(0)


def _load_checks(language: str) -> None:
    sample = languages()[language].name
    for code in vocabularies_for(sample, language):
        phrases_in(sample, code, "model")
    statements(sample)
