"""A message's tokens in order, with what their neighbours and capitals tell."""

from collections.abc import Iterable, Sequence

from agent.reading.lexicon import Lexicon, Tag
from agent.reading.pieces import is_unspaced
from agent.reading.tokens import NOTHING, Token, capitals_count, is_segmented


class Row:
    def __init__(self, text: str, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self.text, self.tokens, self.lexicon = text, tokens, lexicon
        self.is_unspaced = is_unspaced(text)
        self.capitals_count = capitals_count(text) or self.is_unspaced

    def __getitem__(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else NOTHING

    def typed(self, first: int, last: int) -> str:
        return self.text[self[first].start : self[last].end]

    def is_capitalised(self, index: int) -> bool:
        """Other than at the start of a sentence."""
        begins_sentence = index == 0 or self[index - 1].has(Tag.STOP)
        return self.capitals_count and self[index].typed[:1].isupper() and not begins_sentence

    def before(self, index: int, *past: Tag) -> Token:
        """The word before, past an article and any of those classes."""
        return _first_without(reversed(self.tokens[: max(index, 0)]), (Tag.ARTICLE, *past))

    def after(self, index: int, *past: Tag) -> Token:
        return _first_without(self.tokens[index + 1 :], past)

    def breaks_before(self, index: int) -> bool:
        """At a line's end, or at a space where words need none and it does a comma's work."""
        left, right = self[index - 1], self[index]
        gap = self.text[left.end : right.start] if index else ""
        is_pause = bool(gap) and is_unspaced(self.text[left.end - 1]) and is_unspaced(self.text[right.start])
        return "\n" in gap or (is_pause and not is_segmented(self.text))


def _first_without(tokens: Iterable[Token], tags: Sequence[Tag]) -> Token:
    for token in tokens:
        if token.tags.isdisjoint(tags):
            return token
    return NOTHING
