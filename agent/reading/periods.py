"""Words that are known to say only when."""

from collections.abc import Sequence

from agent.domain.when import When
from agent.reading.lexicon import Tag, lexicon_for
from agent.reading.mentions import Mention
from agent.reading.pieces import LONGEST_TEXT
from agent.reading.row import Row
from agent.reading.targets import merged
from agent.reading.time_phrases import find_times
from agent.reading.time_words import settle_time_words
from agent.reading.tokens import tokenise


def read_when(words: str | None) -> When | None:
    """Without phrases, unless every word is understood."""
    if not words or not words.strip():
        return None
    if len(words) > LONGEST_TEXT:
        return When(words)
    text = words.replace("_", " ")
    lexicon = lexicon_for(text)
    row = Row(text, settle_time_words(tokenise(lexicon.scan(text), lexicon)), lexicon)
    strays = (Tag.UNKNOWN, Tag.NUMBER, Tag.UNDATED, Tag.VETO)
    if any(token.when is None and token.has(*strays) for token in row.tokens):
        return When(words)
    return When(words, (one_period(find_times(row, set())) or When(words)).phrases)


def one_period(times: Sequence[Mention]) -> When | None:
    """From the first to the last, where only one period can be asked for."""
    whens = [when for _, when in merged(times)]
    if len(whens) < 2:
        return next(iter(whens), None)
    is_readable = all(when.phrases for when in whens)
    phrases = tuple(phrase for when in whens for phrase in when.phrases if is_readable)
    return When(" ".join(when.words for when in whens), phrases)
