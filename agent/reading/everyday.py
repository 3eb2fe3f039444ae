"""A language's everyday words. They mean nothing to the reader, but are seldom a name or a slip."""

from collections.abc import Mapping
from functools import cache

from agent.languages import languages

FILE_NAME = "everyday.txt"  # folded, with a line for each first letter


def is_everyday(word: str, codes: tuple[str, ...]) -> bool:
    return any(f" {word} " in _lines(code).get(word[:1], "") for code in codes)


def has_everyday_words(code: str) -> bool:
    return bool(_lines(code))


@cache
def _lines(code: str) -> Mapping[str, str]:
    """Searching a line is quick enough, and takes a tenth of the memory of a set."""
    path = languages()[code].folder / FILE_NAME
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {line[0]: f" {line} " for line in lines}
