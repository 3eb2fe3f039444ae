"""A variant is a language's other script. Its writing.toml says which language it `builds_on`."""

import re
from functools import cache

from agent.languages import languages


def base_of(code: str) -> str:
    """The language that this one builds on, or itself."""
    return str(languages()[code].table("writing").get("builds_on", code))


def variant_for(code: str, text: str, *usual: str | None) -> str:
    """Of a language and its variants, the one that the text's characters show.

    A text that could be either is in the first of `usual` that is one of them, or else goes by dialect.
    """
    base = base_of(code)
    if not (variants := _variants_of(base)):
        return base
    for variant in variants:
        if lead := _count(variant, "own_characters", text) - _count(variant, "base_characters", text):
            return variant if lead > 0 else base
    by_dialect = (variant for variant in variants if _count(variant, "dialect", text))
    return next(one for one in (*usual, *by_dialect, base) if one in (base, *variants))


@cache
def _variants_of(base: str) -> tuple[str, ...]:
    return tuple(code for code in languages() if code != base and base_of(code) == base)


def _count(code: str, key: str, text: str) -> int:
    return len(_pattern(code, key).findall(text))


@cache
def _pattern(code: str, key: str) -> re.Pattern[str]:
    return re.compile(languages()[code].table("writing").get(key, "(?!)"))
