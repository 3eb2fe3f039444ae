"""One key for all the ways of typing a name. The gazetteer is built and searched with it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agent.domain.folding import fold, is_han

MAX_NAME_LENGTH = 120

_SILENT = re.compile(r"['`ʻʼ´]|(?<=\b[a-z])\.(?=[a-z]\b)")  # Xi'an, D.C.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+|&")
_SHORT = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft", "&": "and"}


def words_of(text: str) -> tuple[str, ...]:
    """Folded words without punctuation. Each Chinese character is a word."""
    plain = _SILENT.sub("", fold(text)).replace("ð", "d")
    return tuple(_SHORT.get(word, word) for word in _WORD.findall(plain))


def joined(words: Sequence[str]) -> str:
    return "".join(word if is_han(word[0]) else f" {word}" for word in words).lstrip()


@lru_cache(maxsize=16)  # a name is looked up in several tables in turn
def key_of(text: str) -> str:
    return joined(words_of(text))
