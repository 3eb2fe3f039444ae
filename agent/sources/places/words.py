"""The words of every language that names of places and zones are read with. See each `places.toml`."""

import re
from functools import cache
from typing import Any

from agent.domain.place import Name
from agent.languages import languages


@cache
def by_language(key: str) -> tuple[tuple[str, Any], ...]:
    """The entry of each language that has one."""
    tables = {code: language.table("places") for code, language in languages().items()}
    return tuple((code, table[key]) for code, table in tables.items() if key in table)


@cache
def listed(key: str) -> tuple[str, ...]:
    return tuple(word for _, words in by_language(key) for word in words)


@cache
def pattern(key: str) -> re.Pattern[str]:
    """Matches what any language's expressions match."""
    return re.compile("|".join(listed(key)))


def phrase(key: str, name: Name) -> Name:
    """A name such as "near Leeds", in every language."""
    return Name(**{code: form.format(name.in_language(code)) for code, form in by_language(key)})
