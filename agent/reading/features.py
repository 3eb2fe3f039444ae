"""An inquiry as the ranker sees it: its words and their classes, and those around each mention."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from agent.domain.folding import fold
from agent.domain.question import Intent, Question
from agent.domain.when import When
from agent.reading.clauses import Excerpt, Inquiry
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention
from agent.reading.roles import Listing, Selection
from agent.reading.situation import Situation
from agent.reading.tokens import CITY

LEANING = ("place kept", "time kept", "same clock")  # the choices that rest on the last question
_EDGE = "|"  # what stands before the first word and after the last


class _Deferred(Iterable[str]):
    """Features that are worked out when first read. A message with one reading needs none."""

    def __init__(self, describe: Callable[[], Iterable[str]]) -> None:
        self._describe = describe

    @cached_property
    def _features(self) -> frozenset[str]:
        return frozenset(self._describe())

    def __iter__(self) -> Iterator[str]:
        return iter(self._features)


class Features:
    def __init__(self, inquiry: Inquiry, situation: Situation) -> None:
        self._inquiry, self._situation, self._row = inquiry, situation, inquiry.whole.row
        self._mentions = {
            at: one
            for one in inquiry.whole.mentions
            if one.chance > 0.5
            for at in range(one.first, one.last + 1)
        }
        self._around: dict[Mention, Iterable[str]] = {}

    @cached_property
    def message(self) -> Iterable[str]:
        return _Deferred(lambda: [*self._wording(), *self._build(), *_history(self._situation)])

    def with_message(self, named: Iterable[str]) -> Iterable[str]:
        return _Deferred(lambda: [*self.message, *(f"is:{name}" for name in named)])

    def around(self, mention: Mention) -> Iterable[str]:
        return self._around.setdefault(mention, _Deferred(lambda: self._beside(mention, mention)))

    def of_listing(self, listing: Listing) -> Iterable[str]:
        named = [f"is:{name}" for name in (listing.role, *listing.evidence.weights)]
        return _Deferred(lambda: [*named, *self._beside(listing.mentions[0], listing.mentions[-1])])

    @cached_property
    def _symbols(self) -> dict[int, str]:
        return {at: self._symbol(at) for at in self._inquiry.whole.indexes}

    def _beside(self, first: Mention, last: Mention) -> Iterator[str]:
        """Of one mention, or of a list from its first to its last."""
        inquiry, row, symbols = self._inquiry, self._row, self._symbols
        clause = next(one for one in inquiry.clauses if first.first in one.indexes)
        before, after = symbols.get(first.first - 1, _EDGE), symbols.get(last.last + 1, _EDGE)
        yield from (f"-1:{before}", f"-2:{symbols.get(first.first - 2, _EDGE)} {before}")
        yield from (f"+1:{after}", f"+2:{after} {symbols.get(last.last + 2, _EDGE)}")
        yield from (f"-1 is:{tag}" for tag in row[first.first - 1].tags)
        yield from (f"+1 is:{tag}" for tag in row[last.last + 1].tags)
        for at in clause.indexes:
            if not first.first <= at <= last.last:
                side = "before" if at < first.first else "after"
                yield f"{side}:{symbols[at]}"
                yield from (f"{side} is:{tag}" for tag in self._classes(at))
        where = "asking" if clause in inquiry.asking else "story"
        yield from (f"{where} with core:{tag}" for tag in inquiry.core.tags)
        rivals = [one for one in {*self._mentions.values()} if one.is_time == first.is_time]
        earlier, later = (
            any(one.last < first.first for one in rivals),
            any(one.first > last.last for one in rivals),
        )
        yield f"{where}, rival before:{earlier}, after:{later}"
        yield from self._itself(first)

    def _itself(self, mention: Mention) -> Iterator[str]:
        previous = self._situation.previous
        yield f"kind:{_symbol_of(mention)}"
        if mention.when:
            yield f"typed:{fold(mention.typed)}"
            if previous and previous.when:
                yield f"as last:{mention.when.phrases == previous.when.phrases}"
            return
        size = sum((mention.population or 0) >= least for least in (1, CITY / 10, CITY, CITY * 5))
        yield from (f"size:{size}", f"likely:{int(mention.chance * 5)}", f"region:{mention.is_region}")
        typed = mention.typed
        case = (
            "lower" if typed.islower() else "upper" if typed.isupper() else "title" if typed.isascii() else ""
        )
        yield f"written:{case}, among unspaced:{self._row.is_unspaced}, size:{min(size, 3)}"
        is_everyday = all(one.has(Tag.EVERYDAY) for one in self._row.tokens[mention.first : mention.last + 1])
        yield f"everyday:{is_everyday}, {case}, size:{size}"
        yield f"letters:{min(len(typed), 6)}, case:{bool(case)}, known:{bool(size)}"
        if size < 3:
            yield f"typed:{fold(typed)}"
            yield from (f"spelt with:{one}" for one in fold(typed) if not one.isascii())
        if mention.name:
            yield f"home:{self._situation.is_home(mention.name)}"
            yield f"as last:{previous and mention.name in previous.places}"

    def _symbol(self, index: int) -> str:
        token = self._row[index]
        if index in self._mentions:
            return _symbol_of(self._mentions[index])
        return "<number>" if token.has(Tag.NUMBER) else fold(token.typed)

    def _classes(self, index: int) -> Iterator[str]:
        if index not in self._mentions:
            token = self._row[index]
            yield from token.tags
            yield from [f"{token.cue[0]} cue"] if token.cue else []

    def _wording(self) -> Iterator[str]:
        core = {*self._inquiry.core.indexes}
        for at, symbol in self._symbols.items():
            part = "core" if at in core else "story"
            yield f"{part}:{symbol}"
            yield from (f"{part} is:{tag}" for tag in self._classes(at))
        for left, right in pairwise([_EDGE, *self._symbols.values(), _EDGE]):
            if left != right:
                yield f"pair:{left} {right}"
        yield from (f"opens with:{tag}" for tag in self._classes(self._inquiry.whole.indexes[0]))

    def _build(self) -> Iterator[str]:
        inquiry = self._inquiry
        core, whole = inquiry.core, inquiry.whole
        form = "terse" if whole.is_terse else "asks" if inquiry.asking else "tells"
        follows = self._situation.previous is not None
        yield from ("always", f"form:{form}", f"clauses:{min(len(inquiry.clauses), 3)}")
        yield f"strays:{min(int(core.strays), 4)}"
        rare = sum(word.is_name and not word.has(Tag.EVERYDAY) for word in whole.words)
        yield f"rare words:{min(rare, 3)}"
        yield f"length:{min(len(whole.words) // 3, 5)}"
        yield f"has:{_contents(whole)}, follows:{follows}"
        yield f"core has:{_contents(core)}, {form}"
        yield from (f"focus:{cue.cue[1]}" for cue in (*core.weather_cues, *core.time_cues) if cue.cue)


def _contents(excerpt: Excerpt) -> str:
    counts = (min(len(excerpt.places), 2), min(len(excerpt.times), 2), int(bool(excerpt.weather_cues)))
    return "".join(map(str, counts))


def _history(situation: Situation) -> Iterator[str]:
    yield f"same message:{situation.is_same_message}"
    yield f"awaited:{situation.awaiting_place}"
    yield f"asked before:{min(len(situation.before), 2)}"
    if (last := situation.previous) is None:
        yield "last:none"
        return
    yield f"last:{outline(last)}"
    yield f"last places:{min(len(last.places), 2)}"
    yield f"last time:{kind_of(last.when)}"


def traits(question: Question, selection: Selection, situation: Situation) -> Iterator[str]:
    """What a question comes to, however it was reached."""
    previous = situation.previous
    yield from ("question", f"asks {outline(question)}")
    if previous and question.targets == previous.targets:
        yield "same again"
    if question.intent is Intent.TIME:
        yield from ["several clocks"] * (len(question.targets) > 1)
        yield from ["own clock"] * all(situation.is_home(one.place) for one in question.targets)
        return
    places, whens = {one.place for one in question.targets}, {one.when for one in question.targets}
    yield from ["several places"] * (len(places) > 1)
    yield from ["several times"] * (len(whens) > 1)
    if not selection.names_a_place:
        yield "no place named" if not question.places else "place kept"
    if not selection.times:
        yield "no time named" if whens == {None} else "time kept"
    yield from ["looks back"] * any(when and when.looks_back for when in whens)


def outline(question: Question) -> str:
    if question.origin:
        return "conversion"
    return question.intent if question.intent in (Intent.TIME, Intent.USUAL) else Intent.WEATHER


def kind_of(when: When | None) -> str:
    if when is None or not when.phrases:
        return "unread" if when else "now"
    opening = when.phrases[0]
    kinds = (
        ("clock", when.has_clock),
        ("past", when.looks_back),
        ("today", when.is_present),
        ("hours", not when.has_day),
        ("amount", opening.has_amount),
        ("month", opening.month and not opening.day),
        ("days", len(when.phrases) > 1 or opening.span or not (opening.weekday or opening.weeks is None)),
    )
    return next((name for name, holds in kinds if holds), "day")


def _symbol_of(mention: Mention) -> str:
    return f"<{kind_of(mention.when) if mention.when else 'zone' if mention.is_zone else mention.kind}>"
