"""Which language a message is written in, told without building any language's patterns."""

import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from agent.domain.folding import fold
from agent.languages import languages
from agent.languages.variants import variant_for
from agent.reading.pieces import LONGEST_TEXT, UNSPACED, is_unspaced

_WORD = re.compile(rf"{UNSPACED.pattern}{{2,}}|(?:(?!{UNSPACED.pattern})[^\W\d_]){{2,}}")
_SLOT = re.compile(r"\{.*?\}")
_NOT_EVIDENCE = ("common", "landmark", "joint")  # the classes of words that names are made of
_LONGEST_NAME = 5  # words, or pairs of characters


@dataclass(frozen=True)
class _Writing:
    """The [writing] table of a word file."""

    code: str
    script: re.Pattern[str]
    romanised: bool  # whether its words may be typed in the script of a language that it mixes with
    signs: re.Pattern[str]
    lacks: re.Pattern[str]
    hints: re.Pattern[str] | None
    builds_on: str | None
    mixes_with: tuple[str, ...]

    def could_write(self, text: str, otherwise: str | None) -> bool:
        """One with hints shares many words with another language, so its words alone do not choose it."""
        is_likely = self.hints is None or self.code == otherwise or self.hints.search(text)
        is_possible = self.signs.search(text) or (is_likely and not self.lacks.search(text))
        return bool(is_possible and self.script.search(text))


@lru_cache(maxsize=4)  # a turn asks for its locale, for the files to load, and to be read
def language_of(text: str, otherwise: str | None = None) -> str | None:
    """By its everyday words. A bare name leaves it at `otherwise`, or with none goes by its script."""
    text = text[:LONGEST_TEXT]
    written = {code for code, writing in _writings().items() if writing.could_write(text, otherwise)}
    if not written:
        return otherwise
    possible = [
        one
        for one in _writings().values()
        if not one.builds_on and (one.code in written or (one.romanised and written & {*one.mixes_with}))
    ]
    words = list(_words_in(_parts_of_names().sub(" ", fold(text))))
    known = {one.code: [word for word in words if word in _known_words(one.code)] for one in possible}
    counts = {one.code: _evidence(one, text, known[one.code]) for one in possible}
    if otherwise and not any(counts.values()) and len(words) <= _LONGEST_NAME:
        return otherwise
    if otherwise in written and not any(_is_telling(one, text, words, known[one.code]) for one in possible):
        return otherwise

    def rank(writing: _Writing) -> tuple[int, bool, int, bool]:
        letters = len(writing.script.findall(text)) * (1 + 2 * bool(writing.mixes_with))
        is_kept = variant_for(writing.code, "", otherwise) == otherwise
        return counts[writing.code], is_kept, letters, writing.hints is not None

    return variant_for(max(possible, key=rank).code, text, otherwise)


def is_written_in(text: str, code: str) -> bool:
    """Whether it has a letter of that language's script."""
    return code in _writings() and _writings()[code].script.search(text[:LONGEST_TEXT]) is not None


def vocabularies_for(text: str, otherwise: str | None = None) -> tuple[str, ...]:
    """The languages whose words a text is read with, its own first."""
    writings = _writings()
    code = language_of(text, otherwise if otherwise in writings else None) or next(iter(writings))
    own = writings[code]
    # "Weather in" before a name in another script is English, but only that script's words can read it all.
    foreign = "".join(letter for letter in text if letter.isalpha() and not own.script.match(letter))
    guest = writings.get(language_of(foreign) or "", own) if foreign else own
    if not foreign or (own.romanised and guest.code in own.mixes_with):
        return _stack(own)
    return _stack(guest) if code in _stack(guest) or not own.script.search(text) else _stack(own)


def _stack(writing: _Writing) -> tuple[str, ...]:
    bases = [_writings()[code] for code in (writing.builds_on, *writing.mixes_with) if code]
    return tuple(dict.fromkeys([writing.code, *(code for base in bases for code in _stack(base))]))


def _evidence(writing: _Writing, text: str, known: list[str]) -> int:
    return sum(1 + is_unspaced(word) for word in known) + 2 * len(writing.signs.findall(text))


def _is_telling(writing: _Writing, text: str, words: list[str], known: list[str]) -> bool:
    """A short word or two among unknown ones may be those of a language that the bot lacks."""
    is_slight = len(known) <= 2 and all(len(word) <= 3 and word.isascii() for word in known)
    return not (is_slight and len(known) < len(words) and text.isascii()) or bool(writing.signs.search(text))


def _words_in(folded: str) -> Iterator[str]:
    """Where there are no spaces, each pair of characters stands for a word."""
    for word in _WORD.findall(folded):
        yield from (word[at : at + 2] for at in range(len(word) - 1)) if is_unspaced(word) else (word,)


@cache
def _writings() -> Mapping[str, _Writing]:
    tables = {code: language.table("writing") for code, language in languages().items()}
    return {
        code: _Writing(
            code,
            re.compile(table["script"]),
            table.get("romanised", False),
            re.compile(table.get("signs", "(?!)")),
            re.compile(table.get("lacks", "(?!)")),
            re.compile(table["hints"]) if "hints" in table else None,
            table.get("builds_on"),
            tuple(table.get("mixes_with", ())),
        )
        for code, table in tables.items()
        if table
    }


@cache
def _parts_of_names() -> re.Pattern[str]:
    """Of every language: the "new" of New York and the "mar" of Mar del Plata say nothing of the writer."""
    parts = (part for one in languages().values() for part in one.table("writing").get("in_names", ()))
    return re.compile(rf"\b(?:{'|'.join(parts)})\b")


@cache
def _known_words(code: str) -> frozenset[str]:
    table: Mapping[str, Any] = languages()[code].table("words")
    patterns = [pattern for name, pattern in table.get("words", {}).items() if name not in _NOT_EVIDENCE]
    for subject in table.get("cues", {}).values():
        patterns += [pattern for strength in subject.values() for pattern in strength.values()]
    patterns += [*table.get("when", ()), *(key for one in table.get("lists", {}).values() for key in one)]
    patterns += [*table.get("answers", {}).values(), *table.get("arithmetic", {}).values()]
    typed = set(_SLOT.sub(" ", " ".join(patterns)).replace("|", " ").split())
    words = frozenset(sys.intern(word) for one in typed for word in _words_in(fold(one)))  # as patterns are
    return words.difference(*map(_known_words, _writings()[code].mixes_with))
