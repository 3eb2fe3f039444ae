"""Whether a model's words report the present or coming weather or time, rather than talk in general."""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap

from agent.language.lexicon import Tag
from agent.language.pieces import LONGEST_TEXT
from agent.language.query import Intent
from agent.language.tokens import CITY, Token

_SENTENCE_END = re.compile(r"[!?。！？\n]|\.(?:\s|$)")


def sentences_of(words: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(words):
        yield from wrap(sentence, LONGEST_TEXT)


def is_report(sentence: Sequence[Token]) -> bool:
    tags = {tag for token in sentence for tag in token.tags}
    times = [token.when for token in sentence if token.when is not None]
    is_current = any("now" in when or "days" in when for when in times)
    if Tag.USUALLY in tags and not is_current:
        return False
    cues = [token for token in sentence if token.cue]
    weather = [token for token in cues if token.cue and token.cue[0] is Intent.WEATHER]
    if any(token.has(Tag.STRONG) for token in weather) and (is_current or Tag.VETO not in tags):
        return True
    if Tag.VETO in tags:
        return False
    # "It" with nothing before it is the weather's, or the clock's.
    is_impersonal = bool(sentence) and sentence[0].has(Tag.IT_IS, Tag.IS_IT)
    is_located = any(token.population >= CITY for token in sentence)
    if weather:
        is_dated = any({"weekday", "weeks", "span", "part", "day"} & when.keys() for when in times)
        return is_current or is_dated or is_impersonal or is_located or Tag.AMBIENT in tags
    says_now = any("now" in when for when in times)
    return any("hour" in when for when in times) and (says_now or is_impersonal or bool(cues))
