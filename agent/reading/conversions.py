"""A clock time that is read on one place's clock, and asked for on another's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log

from agent.domain.question import OWN_CLOCK, Intent, Question, Target
from agent.domain.when import TimePhrase, When
from agent.reading.clauses import Inquiry
from agent.reading.evidence import Choice, Evidence, Way, shares, weigh
from agent.reading.features import Features
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.periods import one_period
from agent.reading.situation import Situation
from agent.reading.targets import continuing, target_of

_OTHER_TARGET = -3.5  # log-odds
_LEAST_CHANCE = 0.01  # that is left to each clock, for the ranker to decide


def named_clocks(
    places: Sequence[Mention], previous: Question | None, are_listed: bool = False
) -> list[Target]:
    """Without the person's own place, which is the default. "There" is a name, unless listed with it."""
    is_named = not are_listed and any(one.kind is MentionKind.PLACE for one in places)
    targets: list[Target] = []
    for one in places:
        if one.is_named:
            targets.append(target_of(one))
        elif one.kind is MentionKind.THERE and previous and not is_named:
            targets += [replace(target, when=None) for target in previous.targets]
    return targets


@dataclass(frozen=True)
class Conversion:
    """The time is read on the clock of the place beside it, unless the question word has that one."""

    inquiry: Inquiry
    clock: Mention
    situation: Situation
    features: Features

    def questions(self) -> Iterator[Way]:
        origins = list(self._origins())
        for (origin, name, evidence), chance in zip(
            origins, shares([one[2].score for one in origins]), strict=True
        ):
            prior, likeliest = log(max(chance, _LEAST_CHANCE)), self._targets(origin, name)
            source = self._side("from", origin, name)
            for targets in dict.fromkeys([likeliest, *((one,) for one in self._clocks)]):
                if not any(self._is_same(one, name) for one in targets):
                    named = next((one for one in self._places if one.name == targets[0]), None)
                    way = Choice(
                        "conversion", prior + _OTHER_TARGET * (targets != likeliest), evidence.weights
                    )
                    asked = tuple(Target(None if one == OWN_CLOCK else one, self._when) for one in targets)
                    yield (
                        Question(Intent.TIME, asked, origin=name),
                        (way, source, self._side("to", named, targets[0])),
                    )

    def _is_same(self, one: str, other: str) -> bool:
        def is_own(name: str) -> bool:
            return name == OWN_CLOCK or self.situation.is_home(name)

        return one == other or (is_own(one) and is_own(other))

    def _side(self, side: str, mention: Mention | None, name: str) -> Choice:
        if mention:
            return Choice(f"{side} this clock", 0, self.features.around(mention))
        return Choice(f"{side} {'own' if name == OWN_CLOCK else 'last'} clock", 0, self.features.message)

    @cached_property
    def _when(self) -> When | None:
        clause, previous = self.inquiry.clause_of(self.clock), self.situation.previous
        lengths = {
            one: seconds
            for one in self.inquiry.whole.times
            if one.when and (seconds := one.when.length_seconds)
        }
        days = [one for one in clause.times if one.when and one.when.has_day and not one.when.has_clock]
        days = [one for one in days if one not in lengths]
        when = one_period(sorted([self.clock, *days[:1]], key=lambda one: one.first))
        if when and previous and previous.origin and self.inquiry.whole.has(Tag.FOLLOW, Tag.REPAIR):
            when = continuing(when, previous.when, is_fragment=True)
        if when and len(lengths) == len(when.phrases) == 1 and self._asks_of_the_end:
            ((length, seconds),) = lengths.items()
            end = replace(when.phrases[0], amount_seconds=seconds, reach="later")
            when = When(when.words if length is self.clock else f"{when.words} + {length.typed}", (end,))
        return when and replace(when, phrases=(*map(_as_a_clock_reads, when.phrases),))

    @property
    def _asks_of_the_end(self) -> bool:
        """Of a flight or a meeting: "when do I land", "when is it over"."""
        return self.inquiry.core.has(Tag.ARRIVE, Tag.TOWARDS, Tag.CEASE)

    @cached_property
    def _cues(self) -> list[int]:
        row = self.inquiry.whole.row
        return [
            at
            for at in self.inquiry.core.indexes
            if row[at].cue and row[at].has(Tag.ASK, Tag.WHEN, Tag.STRONG)
        ]

    @cached_property
    def _mentioned(self) -> list[Mention]:
        core = self.inquiry.core
        return [
            one
            for one in self.inquiry.whole.places
            if one.population or not one.is_named or one in core.places
        ]

    @cached_property
    def _is_pointed_at(self) -> bool:
        """In "at 5 I call Lima, what time is that there?" the name is what "there" asks for."""
        places = self._mentioned
        return (
            len(places) == 2
            and places[1].kind is MentionKind.THERE
            and self._is_asked_for(places[1])
            and places[0].first > self.clock.last + 1
            and not self.inquiry.whole.row.before(places[0].first).has(Tag.AT)
        )

    @cached_property
    def _places(self) -> list[Mention]:
        return self._mentioned[:1] if self._is_pointed_at else self._mentioned

    @cached_property
    def _last_clocks(self) -> list[str]:
        previous = self.situation.previous
        clocks = [*previous.places, previous.origin or OWN_CLOCK] if previous else []
        return [one for one in dict.fromkeys(clocks) if not self._is_same(one, OWN_CLOCK)][:2]

    @cached_property
    def _clocks(self) -> list[str]:
        return [*(one.name for one in self._places if one.name), *self._last_clocks, OWN_CLOCK]

    @cached_property
    def _is_own_doing(self) -> bool:
        """ "My son is in Perth. I ring him at noon: what time is that there?" """
        clause = self.inquiry.clause_of(self.clock)
        return (
            any(clause.row[at].has(Tag.SELF) for at in clause.indexes if at < self.clock.first)
            and not (clause.places or clause.has(Tag.ARRIVE))
            and any(one.kind is MentionKind.THERE for one in self.inquiry.core.places)
        )

    @cached_property
    def _is_for_me(self) -> bool:
        """ "… is what for me?", or "… is our what time?" where the question word comes last."""
        row = self.inquiry.whole.row
        return any(
            row[at].has(Tag.SELF)
            and (
                row[at - 1].has(Tag.FOR)
                or not {at + 1, at + 1 + row[at + 1].has(Tag.PARTICLE)}.isdisjoint(self._cues)
            )
            for at in self.inquiry.whole.indexes
            if at > self.clock.last
        )

    def _gap(self, place: Mention, first: int, last: int) -> int:
        between = self.inquiry.whole.row.tokens[min(place.last, last) + 1 : max(place.first, first)]
        return sum(
            not (word.cue and not word.has(Tag.ASK, Tag.WHEN)) and word.when is None for word in between
        )

    def _is_asked_for(self, place: Mention) -> bool:
        return place in self.inquiry.core.mentions and any(
            self._gap(place, cue, cue) <= 1
            and not min(cue, place.first) < self.clock.first < max(cue, place.first)
            for cue in self._cues
        )

    def _origins(self) -> Iterator[tuple[Mention | None, str, Evidence]]:
        places = self._places
        for place in places:
            name = place.name or OWN_CLOCK
            if place.kind is MentionKind.THERE:
                before = [one.name for one in places if one.name and one.first < place.first]
                name = next(iter([*before[-1:], *self._last_clocks]), OWN_CLOCK)
            yield place, name, self._as_origin(place)
        yield (
            None,
            OWN_CLOCK,
            weigh(
                "own_clock", only_other=len(places) < 2, own_doing=self._is_own_doing, for_me=self._is_for_me
            ),
        )
        # If only the person's own clock is named, and asked for, the time is on the last question's.
        is_all_own = all(
            self._is_same(one.name or OWN_CLOCK, OWN_CLOCK) and one.kind is not MentionKind.THERE
            for one in places
        )
        for name in self._last_clocks:
            yield (
                None,
                name,
                weigh(
                    "last_clock",
                    only_own_is_asked=is_all_own
                    and (self._is_for_me or any(map(self._is_asked_for, places))),
                ),
            )

    def _as_origin(self, place: Mention) -> Evidence:
        row, clock = self.inquiry.whole.row, self.clock
        clause, gap = self.inquiry.clause_of(clock), self._gap(place, clock.first, clock.last)
        # As in "7pm our time, what time is that". Without spaces, the place asked for stands there too.
        follows_the_clock = not row.is_unspaced and place.first == clock.last + 1
        return weigh(
            "origin",
            words_from_the_clock=min(gap, 5),
            other_clause=place not in clause.mentions,
            asked_for=self._is_pointed_at or (self._is_asked_for(place) and not follows_the_clock),
            first=place is self._places[0],
            names_its_clock=gap == 0
            and (place.is_zone or not place.is_named or bool(row[place.last + 1].cue)),
            after_to=row.before(place.first).has(Tag.TO) and place.first > clock.last,
            stands_for_a_name=place.kind is MentionKind.THERE and any(one.is_named for one in clause.places),
        )

    def _targets(self, origin: Mention | None, name: str) -> tuple[str, ...]:
        previous = self.situation.previous
        others = [one for one in self._places if one is not origin and one.name != name]
        asked = [
            one for one in others if one in self.inquiry.core.mentions and not self._is_own_doing
        ] or others
        is_own = self._is_same(name, OWN_CLOCK)
        named = named_clocks(asked, previous) or named_clocks(others if is_own else [], previous)
        clocks = [one.place for one in named if one.place and not self._is_same(one.place, name)]
        if not clocks and previous and (is_own or (previous.origin == name and not others)):
            clocks = [one for one in previous.places if one != name] or self._last_clocks[:is_own]
        return tuple(clocks) or (OWN_CLOCK,)


def _as_a_clock_reads(phrase: TimePhrase) -> TimePhrase:
    """A bare 9:30 is the morning's, even if that has passed."""
    is_morning = not (phrase.clock or phrase.part) and 6 <= (phrase.hour or 0) <= 11
    return replace(phrase, edge=None, now=False, tense=None, clock="am" if is_morning else phrase.clock)
