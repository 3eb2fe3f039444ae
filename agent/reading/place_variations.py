"""The same question about other places than its mentions give, or about an earlier place and day."""

from collections.abc import Iterator
from dataclasses import replace

from agent.domain.question import OWN_CLOCK, Intent, Question, Target
from agent.reading.lexicon import Tag
from agent.reading.mentions import MentionKind, MentionRole
from agent.reading.situation import Recalled
from agent.reading.targets import continuing
from agent.reading.variations import Variation, Variations, at_places, on_days, places_of


class PlaceVariations(Variations):
    def __iter__(self) -> Iterator[Variation]:
        is_time = self.question.intent is Intent.TIME
        yield from self._other_clocks() if is_time else ()
        yield from self._earlier_mentions()
        yield from self._long_shots()
        yield from () if is_time else (*self._more_places(), *self._legs())

    def _more_places(self) -> Iterator[Variation]:
        question, situation = self.question, self.situation
        own = places_of(question)
        if len(own) == 1 and not situation.is_home(own[0].place) and not self.inquiry.whole.is_terse:
            is_journey = any(one.role is MentionRole.DESTINATION for one in self.selection.places)
            both_ends = is_journey and self.inquiry.core.has(Tag.BOTH)  # "is it windy at either end?"
            yield self.widened("with_home", at_places(question, [Target(), *own]), both_ends=both_ends)
        if situation.previous is None:
            return
        asked = (*situation.before, situation.previous)
        recent = list(dict.fromkeys(place for one in reversed(asked) for place in reversed(places_of(one))))
        if self.selection.names_a_place:  # "would Bunbury be any cooler?"
            yield self.widened(
                "with_the_last_place", at_places(question, [*places_of(situation.previous), *own])
            )
            return
        for count, name in ((2, "last_two_places"), (3, "last_three_places")):
            if len(recent) >= count:  # "which of the three is coldest?"
                yield self.widened(name, at_places(question, recent[count - 1 :: -1]))
        for count, name in ((2, "last_two_questions"), (3, "last_three_questions")):
            legs = tuple(dict.fromkeys(target for one in asked[-count:] for target in one.targets))
            if len(asked) >= count and len({one.when for one in legs}) > 1:  # "the two days side by side"
                yield self.widened(name, replace(question, targets=legs))

    def _legs(self) -> Iterator[Variation]:
        """One of the last question's pairs of place and time."""
        targets, is_whole = self.question.targets, self.selection.names_a_place and self.selection.times
        if len(targets) in (2, 3) and self.situation.previous and not is_whole:
            for at, target in enumerate(targets):
                yield self.varied(
                    "later_leg" if at else "first_leg", replace(self.question, targets=(target,))
                )

    def _other_clocks(self) -> Iterator[Variation]:
        question, previous = self.question, self.situation.previous
        if self.selection.names_a_place:
            return
        yield self.varied("own_time", at_places(question, [Target()]))
        clocks = [*previous.places, *filter(None, [previous.origin])] if previous else []
        for clock in (one for one in clocks[:3] if one != OWN_CLOCK):
            yield self.varied("time_there", at_places(question, [Target(clock)]))

    def _earlier_mentions(self) -> Iterator[Variation]:
        question, whole = self.question, self.inquiry.whole
        is_dated = any(one.has_day for one in self.selection.times) or question.intent is Intent.TIME
        there = any(one.kind is MentionKind.THERE for one in whole.places)
        then = whole.has(Tag.THEN, Tag.FOLLOW)
        for one in self.situation.recalled:
            day = None if is_dated else one.when
            if day and question.when and self.selection.times:  # its own hours, on that day
                day = continuing(question.when, day, is_fragment=False)
            if one.place and not self.selection.names_a_place:
                moved = at_places(question, [Target(one.place)])
                yield self._recalled("recalled_place", moved, one, there)
                if day:
                    yield self._recalled("recalled_leg", on_days(moved, [day]), one, there and then)
            if day:
                yield self._recalled("recalled_day", on_days(question, [day]), one, then)

    def _recalled(self, name: str, question: Question, recalled: Recalled, is_pointed_at: bool) -> Variation:
        whole, is_at_hand = self.inquiry.whole, recalled.age == 1 or not self.situation.previous
        signs = {
            "shares_words": min(2, len(recalled.words & whole.content)),
            "about_them": recalled.is_theirs and whole.has(Tag.OTHER, Tag.KIN),
            "its_own_day": self.selection.names_a_place and recalled.place in question.places,
            "pointed_at": is_pointed_at and is_at_hand and not recalled.was_asked,
            "only_told": recalled.age == 1 and not recalled.was_asked,
        }
        held = (f"{sign}:{count}" for sign, count in signs.items())
        return self.varied(name, question, f"age:{recalled.age}", *held, *recalled.features, **signs)

    def _long_shots(self) -> Iterator[Variation]:
        """Words that are seldom a place may be one, if the inquiry names no other."""
        for one in () if self.selection.names_a_place else self.situation.long_shots:
            if one.first in self.inquiry.whole.indexes:
                moved = at_places(self.question, [Target(one.name)])
                yield self.varied("long_shot", moved, *self.features.around(one))
