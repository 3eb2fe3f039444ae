"""A message cut into clauses, and those gathered into one inquiry for each thing that it asks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from agent.domain.folding import fold
from agent.domain.question import Focus, Intent
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention
from agent.reading.patterns import Slots
from agent.reading.row import Row
from agent.reading.tokens import CITY, PERSONS, Token

_ASKING = (Tag.ASK, Tag.IS_IT, Tag.WHEN, Tag.WHICH_DAY, Tag.TELL, Tag.HOW_IS, Tag.NOTIFY, Tag.REMIND)
MOST_STRAYS = 6  # that count against a reading
_PLAIN_WORDS = 7
REPEATS = frozenset({Tag.DAILY, Tag.WEEKDAYS, Tag.EVERY})
_MARKS = (Tag.STOP, Tag.PAUSE, Tag.MARK)
_SMALL = (
    *(
        Tag.PARTICLE,
        Tag.ARTICLE,
        Tag.BRIDGE,
        Tag.AND,
        Tag.OR,
        Tag.TO,
        Tag.AT,
        Tag.FOR,
        Tag.FOLLOW,
        Tag.OPENER,
    ),
    *(Tag.TOWARDS, Tag.FROM, Tag.THEN, Tag.NOT, Tag.REPAIR, Tag.THE_ONE, Tag.ASK, Tag.TELL, Tag.USUALLY),
    *(
        Tag.COMPARE,
        Tag.BOTH,
        Tag.ADD,
        Tag.THAN,
        Tag.EVERYONE,
        Tag.AT_AFTER,
        Tag.POSSESSIVE,
        Tag.AMBIENT,
        Tag.BETWEEN,
        Tag.COURTESY,
        Tag.GREETING,
        Tag.THANKS,
        *_MARKS,
    ),
)


@dataclass(frozen=True, eq=False)
class Excerpt:
    """One clause, or several taken together."""

    row: Row
    indexes: Sequence[int]
    mentions: Sequence[Mention]

    @cached_property
    def words(self) -> list[Token]:
        """The tokens that are no part of a likely mention."""
        inside = {at for one in self.mentions if one.chance > 0.5 for at in range(one.first, one.last + 1)}
        cues = {
            at
            for one in self.times
            for at in range(one.first, one.last)
            if self.row[at].cue and not self.row[at].when
        }
        return [self.row[index] for index in self.indexes if index not in inside or index in cues]

    @cached_property
    def tags(self) -> frozenset[Tag]:
        repeats = (tag for index in self.indexes for tag in self.row[index].tags & REPEATS)  # "every morning"
        return frozenset([*repeats, *(tag for word in self.words for tag in word.tags)])

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    def count(self, tag: Tag) -> int:
        return sum(word.has(tag) for word in self.words)

    def values(self, name: str) -> list[Slots]:
        """Of the words whose value has that field."""
        return [word.value for word in self.words if word.value and name in word.value]

    @cached_property
    def units(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(str(value["units"]) for value in self.values("units")))

    @cached_property
    def weather_cues(self) -> list[Token]:
        return [word for word in self.words if word.cue and word.cue[0] is not Intent.TIME]

    @cached_property
    def time_cues(self) -> list[Token]:
        return [word for word in self.words if word.cue and word.cue[0] is Intent.TIME]

    def focuses(self, intent: Intent) -> list[Focus]:
        return list(dict.fromkeys(word.cue[1] for word in self.words if word.cue and word.cue[0] is intent))

    @cached_property
    def places(self) -> list[Mention]:
        return [one for one in self.mentions if not one.is_time and one.chance > 0.5]

    @cached_property
    def times(self) -> list[Mention]:
        return [one for one in self.mentions if one.is_time]

    @cached_property
    def strays(self) -> float:
        """How many words nothing accounts for. Two characters without spaces count as one."""
        unknown = (word for word in self.words if word.is_name or word.has(Tag.NUMBER))
        return sum(len(word.typed) / 2 if word.is_unspaced else 1 for word in unknown)

    @cached_property
    def content(self) -> frozenset[str]:
        """The words that say what it is about, apart from weather, places and days."""
        doings = (
            Tag.UNKNOWN,
            Tag.KIN,
            Tag.ERRAND,
            Tag.OUTING,
            Tag.ARRIVE,
            Tag.SOMEWHERE,
            Tag.ASIDE,
            Tag.NUMBER,
        )
        return frozenset(fold(word.typed).removesuffix("s") for word in self.words if word.has(*doings))

    @cached_property
    def asks(self) -> bool:
        spoken = [self.row[at] for at in self.indexes if not self.row[at].has(*_MARKS, Tag.OPENER, Tag.AND)]
        is_framed = bool(spoken) and (spoken[0].has(Tag.ASKS_FIRST) or spoken[-1].has(Tag.ASKS_LAST))
        return is_framed or self.has(*_ASKING)

    @cached_property
    def is_terse(self) -> bool:
        """Of mentions, cues and small words alone, as in "rain in Oslo tomorrow"."""
        is_sentence = any(
            word.has(Tag.REMARK, Tag.IT_IS) and not word.has(*_MARKS, Tag.FOLLOW) for word in self.words
        )
        is_sentence = is_sentence and not (
            self.mentions and all(word.is_unspaced and word.has(Tag.PARTICLE) for word in self.words)
        )
        is_sentence = is_sentence or (self.has(Tag.PAST) and not self.asks)
        return not is_sentence and all(word.cue or word.value or word.has(*_SMALL) for word in self.words)

    @property
    def has_spare_number(self) -> bool:
        """One that is no part of a time or a limit. "One" is mostly a pronoun."""
        return any(word.has(Tag.NUMBER) and word.number != 1 for word in self.words)

    @property
    def has_question_mark(self) -> bool:
        return any(word.tags >= {Tag.STOP, Tag.ASK} for word in self.words)

    @property
    def is_past(self) -> bool:
        is_done = self.has(Tag.PERFECT) and not self.has(Tag.USUALLY)  # not "has it usually thawed by May"
        is_done = is_done and (self.asks or bool(self.weather_cues))  # nor "I have been invited for the 26th"
        return (self.has(Tag.PAST) or is_done) and not self.has(Tag.FUTURE)

    @property
    def typed(self) -> str:
        return self.row.typed(self.indexes[0], self.indexes[-1])


@dataclass(frozen=True, eq=False)
class Inquiry:
    """The clauses that ask one thing, with the story around them."""

    clauses: Sequence[Excerpt]
    asking: Sequence[Excerpt]  # none if the message only tells

    @cached_property
    def whole(self) -> Excerpt:
        return _joined(self.clauses)

    @cached_property
    def core(self) -> Excerpt:
        return _joined(self.asking) if self.asking else self.whole

    @cached_property
    def is_plain(self) -> bool:
        """Short, with every word understood and nothing to choose between."""
        whole = self.whole
        is_short = len(self.clauses) == 1 and len(whole.words) <= _PLAIN_WORDS
        is_about_it = (
            whole.weather_cues or whole.time_cues or (whole.has(Tag.SUITS) and whole.has(Tag.OUTING))
        )
        is_asked = (self.asking or whole.is_terse) and is_about_it
        is_city = any((one.population or 0) >= CITY for one in whole.places)
        is_fragment = whole.is_terse and len(whole.mentions) == 1 and (whole.has(Tag.FOLLOW) or is_city)
        days = [one for one in whole.times if one.when and any(phrase.has_day for phrase in one.when.phrases)]
        is_clear = not whole.strays and len(days) < 2 and not whole.has(Tag.ASIDE)
        return is_short and is_clear and bool(is_asked or is_fragment)

    def clause_of(self, mention: Mention) -> Excerpt:
        return next(clause for clause in self.clauses if mention in clause.mentions)


def cut_at(row: Row, mentions: Sequence[Mention], starts: Iterable[int]) -> list[Excerpt]:
    """`starts` are the first tokens of each part but the first."""
    return [
        Excerpt(row, range(start, end), [one for one in mentions if start <= one.first < end])
        for start, end in pairwise([0, *starts, len(row.tokens)])
    ]


def split_inquiries(row: Row, mentions: Sequence[Mention]) -> list[Inquiry]:
    clauses = cut_at(row, mentions, _seams(row, mentions))
    asking = _asking(clauses)
    inquiries: list[tuple[list[Excerpt], list[Excerpt]]] = [([], [])]
    story: list[Excerpt] = []
    for clause in clauses:
        if clause not in asking:
            story.append(clause)
            continue
        if inquiries[-1][1] and _asks_anew(_joined(inquiries[-1][1]), clause):
            inquiries.append(([], []))
        inquiries[-1][0].extend([*story, clause])
        inquiries[-1][1].append(clause)
        story = []
    inquiries[-1][0].extend(story)
    return [Inquiry(*inquiry) for inquiry in inquiries]


def _joined(clauses: Sequence[Excerpt]) -> Excerpt:
    if len(clauses) == 1:
        return clauses[0]
    indexes = [index for clause in clauses for index in clause.indexes]
    return Excerpt(clauses[0].row, indexes, [one for clause in clauses for one in clause.mentions])


def _asking(clauses: Sequence[Excerpt]) -> list[Excerpt]:
    """Those that plainly ask about weather or time, else any that ask at all."""

    def is_plain(clause: Excerpt) -> bool:
        has_cue = bool(clause.weather_cues or clause.time_cues)
        if clause.has(Tag.NOT, Tag.NOT_AFTER) and not (clause.asks or clause.mentions):
            return False
        is_denial = clause.row[clause.indexes[0]].has(Tag.NOT) and not clause.has(Tag.WHETHER, Tag.STOP)
        if is_denial and clause.weather_cues and clause is not clauses[-1] and clauses[-1].weather_cues:
            return False  # "I wasn't asking about rain, but about the cold"
        if clause.asks:
            return (
                has_cue
                or clause.has(Tag.HOW_IS, Tag.SUITS, Tag.FEASIBLE)
                or (clause.is_terse and clause.has(Tag.FOLLOW) and bool(clause.mentions))
            )
        is_listed = clause.row[clause.indexes[0]].has(Tag.AND) or clause.row[clause.indexes[-1] + 1].has(
            Tag.AND
        )
        is_topic = clause.has(Tag.TOPIC) or (is_listed and bool(clause.time_cues))  # "time and weather"
        return has_cue and clause.is_terse and not clause.is_past and is_topic

    def is_firm(clause: Excerpt) -> bool:
        """A story has its "can" and "see" too."""
        is_marked = (
            clause.has(Tag.WHETHER, Tag.HOW_IS, Tag.WHEN)
            or (clause.has(Tag.TELL) and clause.has(Tag.TOPIC, Tag.STRONG))
            or clause.has_question_mark
        )
        is_marked = is_marked or clause.row.after(clause.indexes[0] - 1, Tag.AND, Tag.OPENER).has(
            Tag.ASKS_FIRST
        )
        return is_marked or not (
            clause.strays >= 1 or clause.has(Tag.HEARSAY, Tag.KIN, Tag.REMARK, Tag.ASIDE)
        )

    plain = [*filter(is_plain, clauses)]
    if not plain and clauses[-1].has(Tag.VERIFY):  # "is that true?" asks what was told before it
        plain = [clause for clause in clauses if clause.weather_cues][-1:]
    return [*filter(is_firm, plain)] or plain or [clause for clause in clauses if clause.asks]


def _asks_anew(first: Excerpt, second: Excerpt) -> bool:
    if not (first.weather_cues or first.time_cues or (first.times and first.places)):
        return False
    if first.time_cues and not first.weather_cues and not second.weather_cues:
        has_clock = any(one.when and one.when.has_clock for one in (*first.times, *second.times))
        if has_clock or Focus.DIFFERENCE in second.focuses(Intent.TIME):
            return False
    return bool(second.weather_cues or second.time_cues or (second.mentions and first.mentions))


def _seams(row: Row, mentions: Sequence[Mention]) -> Iterator[int]:
    """The first token of each clause but the first."""
    inner = {index for one in mentions for index in range(one.first + 1, one.last + 1)}
    start = 0
    for index in range(1, len(row.tokens)):
        before, token = row[index - 1], row[index]
        if index in inner or token.has(*_MARKS):
            continue
        so_far = row.tokens[start:index]
        is_closed = before.has(Tag.STOP, Tag.PAUSE) or (
            before.is_unspaced and before.tags >= {Tag.ASK, Tag.ASKS_LAST}
        )
        is_emoji = before.has(Tag.MARK) and before.typed > "\u2600" and index - start > 3
        is_closed = (
            is_closed or is_emoji or (before.has(Tag.MARK) and row[index - 2].has(Tag.STOP, Tag.PAUSE))
        )
        # People run a question on from its story without a mark.
        turns_to_ask = (
            token.has(Tag.WHETHER, Tag.HOW_IS) and token.has(Tag.ASK, Tag.IS_IT) and not token.is_unspaced
        )
        turns_to_ask = turns_to_ask and len(so_far) > 2 and not any(word.has(*_ASKING) for word in so_far)
        if (
            is_closed
            or turns_to_ask
            or token.has(Tag.OPENER)
            or row.breaks_before(index)
            or (token.has(Tag.AND) and _joins_clauses(row, start, index))
        ):
            start = index
            yield index


def _joins_clauses(row: Row, start: int, index: int) -> bool:
    if (
        row.after(index, Tag.ARTICLE).has(*PERSONS, Tag.KIN, Tag.ARRIVE, Tag.IT_IS, Tag.ASKS_FIRST, *_ASKING)
        and not row[index].is_unspaced
    ):
        return True
    end = next(
        (at for at in range(index, len(row.tokens)) if row[at].has(Tag.STOP, Tag.PAUSE)), len(row.tokens)
    )
    sides = (row.tokens[start:index], row.tokens[index + 1 : end])
    left, right = ({token.cue[0] is Intent.TIME for token in side if token.cue} for side in sides)
    are_whole = all(any(token.population or token.when is not None for token in side) for side in sides)
    return bool(left and right) and (left != right or (are_whole and left == {False}))
