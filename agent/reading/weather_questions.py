"""An inquiry about the weather as a `Question`, completed from the one before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, log

from agent.domain.folding import fold
from agent.domain.question import Focus, Intent, Question, Target
from agent.domain.when import TimePhrase, When
from agent.reading.clauses import Inquiry
from agent.reading.evidence import Choice, Evidence, Way, chance_of, weigh
from agent.reading.focuses import UNRANKED, focus_of, intent_of, limit_in
from agent.reading.hours import is_placed, other_hours
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.roles import Listing, Selection
from agent.reading.targets import continuing, in_any_year, merged, paired, target_of, without_hours

_SEEKS_ITS_OWN_DAY = (
    *(Focus.OUTLOOK, Focus.NEXT_DRY, Focus.NEXT_WARM, Focus.NEXT_COLD, Focus.NEXT_FROST, Focus.NEXT_SNOW),
    *(Focus.NEXT_SUN, Focus.LAST_RAIN, Focus.LAST_SNOW, Focus.LAST_FROST),
)
_NOT_OF_WARMTH = (Focus.DRIEST, Focus.WETTEST, Focus.WINDIEST, Focus.CALMEST)
_A_DAY_AHEAD = (TimePhrase(amount_seconds=24 * 3600, reach="within"),)
_TODAY = (TimePhrase(days=0),)


@dataclass(frozen=True)
class WeatherReading:
    """One selection of an inquiry's mentions, taken as a question about the weather."""

    inquiry: Inquiry
    selection: Selection
    previous: Question | None
    is_fragment: bool  # it only changes a part of the previous question
    is_same_message: bool = False  # as the previous question
    awaiting_place: bool = False  # for the previous question

    def questions(self, least: float) -> Iterator[Way]:
        """With and without the previous place and time, unless the log-odds are below `least`."""
        for keeps_place, of_place, place_signs in _either_way("place", self._same_place()):
            for keeps_time, of_time, time_signs in _either_way("time", self._same_time()):
                if of_place + of_time > least:
                    choice = Choice("leaning", of_place + of_time, (*place_signs, *time_signs))
                    yield self._question(self._targets(keeps_place, keeps_time)), (choice,)

    @cached_property
    def _places(self) -> list[Mention]:
        return [one for listing in self.selection.places for one in listing.mentions]

    @cached_property
    def _chosen_times(self) -> list[Mention]:
        return [one for listing in self.selection.times for one in listing.mentions]

    @cached_property
    def _times(self) -> list[Mention]:
        """Without the length of an outing, or the day that another is compared with."""
        times = self._chosen_times
        is_only_length = self._length and self._length.when and not is_placed(self._length.when)
        spare = (self._length if is_only_length else None, self._baseline)
        return sorted({*times, *other_hours(self.inquiry, times)} - {*spare}, key=lambda one: one.first)

    @cached_property
    def _length(self) -> Mention | None:
        return next((one for one in self.inquiry.whole.times if one.when and one.when.length_seconds), None)

    @cached_property
    def _baseline(self) -> Mention | None:
        """Of "colder than yesterday", or of tomorrow compared with today."""
        days = {one.when.phrases[0].days: one for one in self._chosen_times if one.when and one.when.phrases}
        if len(self._places) > 1 or None in days or not self.inquiry.core.has(Tag.THAN, Tag.THAN_AFTER):
            return None
        offsets = sorted(day for day in days if day is not None)
        is_day_on_day = offsets == [-1] or (len(offsets) == 2 and offsets[1] - offsets[0] == 1)
        return days[offsets[0]] if is_day_on_day else None

    @cached_property
    def _focus(self) -> Focus:
        if self._baseline:
            ranking = focus_of(self.inquiry, are_several=True, is_dated=True)
            return ranking if ranking in _NOT_OF_WARMTH else Focus.VERSUS_YESTERDAY
        are_several = len(self._places) > 1 or len(self._times) > 1 or self._compares_with_the_last
        are_several = are_several or (
            not self._places and len(self.previous.places) > 1 if self.previous else False
        )
        return focus_of(self.inquiry, are_several, bool(self._times))

    @property
    def _compares_with_the_last(self) -> bool:
        """As "is it warmer than in Rome?" does."""
        row = self.inquiry.whole.row
        if len(self._places) != 1:
            return False
        place, is_adding = self._places[0], self.previous is not None and self.inquiry.whole.has(Tag.ADD)
        is_second = row.before(place.first, Tag.AT, Tag.ERRAND).has(Tag.THAN) or row[place.last + 1].has(
            Tag.THAN_AFTER, Tag.THAN
        )
        return is_adding or (
            is_second
            and not any(
                one.is_time and one.first > place.last
                for one in self.inquiry.core.mentions
                if row[place.last + 1].has(Tag.THAN)
            )
        )

    @property
    def _is_linked(self) -> bool:
        points = any(one.kind is MentionKind.THERE for one in self.inquiry.core.mentions)
        return (
            self.is_same_message
            or points
            or self.inquiry.core.has(Tag.FOLLOW, Tag.THEN)
            or self.inquiry.whole.has(Tag.REPAIR)
        )

    def _same_place(self) -> Evidence | bool:
        previous, core = self.previous, self.inquiry.core
        if previous is None or not previous.places or (self._places and not self._compares_with_the_last):
            return bool(previous and previous.places)
        is_today = any(one.when and one.when.is_present for one in self._times)
        return weigh(
            "same_place",
            fragment=self.is_fragment or self._compares_with_the_last or core.has(Tag.BOTH),
            linked=self._is_linked,
            after_the_time=previous.intent is Intent.TIME,
            after_the_usual=previous.intent is Intent.USUAL
            and intent_of(self.inquiry, self._whens) is not Intent.USUAL,
            several=len(previous.places) > 1 and not self.is_fragment,
            compares=len(previous.places) > 1
            and core.has(Tag.COMPARE)
            and not core.has(Tag.WHICH_DAY, Tag.THAN),
            about_them=self.inquiry.whole.has(Tag.OTHER, Tag.TOWARDS, Tag.ARRIVE),
            for_us=any(
                core.row[at].has(Tag.FOR)
                and core.row[at + 1].has(Tag.SELF)
                and not core.row[at + 2].typed.isalpha()
                for at in core.indexes
            )
            and not core.has(Tag.TELL),
            no_time=not self._times,
            own_day=is_today and core.has(Tag.SELF, Tag.AMBIENT),
            new_story=bool(self._times) and sum(clause.strays for clause in self.inquiry.clauses) > 3,
        )

    def _same_time(self) -> Evidence | bool:
        previous, core = self.previous, self.inquiry.core
        if (
            previous is None
            or previous.when is None
            or (previous.intent is Intent.TIME and not previous.when.has_day)
        ):
            return False
        if self.awaiting_place and self._places:
            return True
        if self._times and (not self._places or self.is_fragment or self._is_linked):
            return True
        if any(when.has_day for when in self._whens):
            return False
        is_past = previous.when.looks_back and not self.is_same_message
        is_one_day = (
            len(previous.targets) == 1
            and len(previous.when.phrases) == 1
            and (said := previous.when.phrases[0]).weeks is None
            and not (said.span or said.has_amount)
        )
        looks_ahead = core.has(Tag.FUTURE, Tag.NEED, Tag.FEASIBLE)
        return weigh(
            "same_time",
            fragment=self.is_fragment or self._compares_with_the_last,
            linked=self._is_linked,
            then=core.has(Tag.THEN) or any(one.pick is not None for one in self._places),
            compares=core.has(Tag.COMPARE) and len(self._places) == 1,
            topic=core.has(Tag.TOPIC) and bool(self._places) and not core.has(Tag.FOLLOW),
            new_place=any(one.is_named for one in self._places) and not self.is_fragment,
            here=any(one.kind is MentionKind.HERE for one in self._places)
            and not (self.is_fragment or looks_ahead),
            outside=core.has(Tag.AMBIENT) and not looks_ahead,
            looks_ahead=looks_ahead and not is_past,
            other_tense=looks_ahead if is_past else core.has(Tag.PAST) and core.is_past,
            unreadable=not previous.when.phrases,
            gone=is_past and not core.is_past and not self.is_fragment,
            gone_and_elsewhere=is_past and not (core.is_past or self.is_fragment) and bool(core.places),
            next_time=core.has(Tag.WHEN) and (core.has(Tag.NEXT_TIME) or self._focus is Focus.MOON),
            one_of_many_days=self._focus in (Focus.SUNRISE, Focus.SUNSET)
            and any(one.has_amount for one in previous.when.phrases),
            everyone=core.has(Tag.EVERYONE),
            seeks_its_own_day=(core.has(Tag.WHICH_DAY) and is_one_day) or self._focus in _SEEKS_ITS_OWN_DAY,
        )

    @property
    def _whens(self) -> list[When]:
        return [when for _, when in merged(self._times)]

    def _targets(self, keeps_place: bool, keeps_time: bool) -> list[Target]:
        core = self.inquiry.core
        earlier = self._earlier_targets()
        places = [
            [target for one in listing.mentions for target in self._targets_of(one, earlier)]
            for listing in self.selection.places
        ]
        if not places or self._compares_with_the_last:
            kept = [replace(target, when=None) for target in earlier] if keeps_place else [Target()]
            places = [[*kept, *(places[0] if places else ())]]
        before = earlier[-1].when if keeps_time else None
        if self._times:
            targets = list(paired(places, *self._times_for(self.selection.places, before)))
        elif keeps_time and keeps_place and not self._places:
            targets = earlier
        else:
            alike = [target.when for target in earlier if target.place == earlier[-1].place and keeps_time]
            targets = [
                replace(place, when=when) for own in places for place in own for when in alike or [None]
            ]
        if self._baseline and (day_before := self._baseline.when) and self._focus in _NOT_OF_WARMTH:
            first = day_before.phrases[0].days or 0
            both = When(day_before.words, (TimePhrase(days=first), TimePhrase(days=first + 1)))
            targets = [replace(one, when=both) for one in targets]
        elif not self._times and core.has(Tag.WHEN):
            # "When does it start?" keeps tomorrow, but an hour would answer the question for it.
            ahead = When("", _A_DAY_AHEAD) if self._focus is Focus.WIND else None
            targets = [replace(one, when=(one.when and without_hours(one.when)) or ahead) for one in targets]
        if (
            core.has(Tag.PAST)
            and core.is_past
            and not self.is_fragment
            and self._focus not in _SEEKS_ITS_OWN_DAY
        ):
            targets = [replace(one, when=one.when or When("", _TODAY)) for one in targets]
        return list(dict.fromkeys(targets))

    def _question(self, targets: list[Target]) -> Question:
        previous, core = self.previous, self.inquiry.core
        intent, focus = intent_of(self.inquiry, [one.when for one in targets if one.when]), self._focus
        is_restated = (
            self.is_fragment
            and not (core.has(Tag.HOW_IS) or self.inquiry.whole.weather_cues)
            and previous is not None
            and (intent is Intent.USUAL) == (previous.intent is Intent.USUAL)
        )
        if previous and (intent is Intent.CERTAINTY or is_restated) and focus is Focus.GENERAL:
            focus = (
                previous.focus
                if len(targets) > 1 or len(previous.targets) == 1
                else UNRANKED.get(previous.focus, previous.focus)
            )
            focus = Focus.GENERAL if focus in _SEEKS_ITS_OWN_DAY and self._times else focus
        if previous and self.is_fragment and intent is Intent.WEATHER and previous.intent is not Intent.USUAL:
            is_own = previous.intent is Intent.EVERYONE and (self._places or not core.is_terse)
            is_own = is_own or (previous.intent is Intent.WARNINGS and self._times)  # they are for now only
            intent = previous.intent if isinstance(previous.intent, Intent) and not is_own else intent
        if intent is Intent.USUAL:
            targets = [replace(one, when=one.when and in_any_year(one.when)) for one in targets]
        if intent is Intent.EVERYONE:
            targets = [Target(None, targets[0].when)]
        hours = previous.hours if previous and self.is_fragment else None
        if focus is Focus.BEST_WINDOW and self._length and self._length.when:
            hours = min(24, max(1, ceil(self._length.when.phrases[0].amount_seconds / 3600)))
        limit = limit_in(self.inquiry) or (previous.limit if previous and self.is_fragment else None)
        return Question(intent, tuple(targets), focus, hours=hours, limit=limit)

    def _earlier_targets(self) -> list[Target]:
        """Of a journey with a day for each place, only the leg that is meant."""
        targets = list(self.previous.targets) if self.previous else [Target()]
        places = list(dict.fromkeys(one.place for one in targets))
        if picks := [one.pick for one in self.inquiry.whole.mentions if one.pick is not None]:
            return [one for one in targets if one.place == places[min(picks[0], len(places) - 1)]]
        if denied := [one.name for one in self.inquiry.whole.places if one.name and one not in self._places]:
            kept = [one for one in targets if fold(one.place or "") not in map(fold, denied)]
            targets = ([one for one in targets if one not in kept] if self._places else kept) or targets
        if len({one.place for one in targets}) < 2 or len({one.when for one in targets}) < 2:
            return targets
        said = {one.when.phrases if one.when else one.name for one in self.selection.mentions} - {None}
        meant = [one for one in targets if one.place in said or (one.when and one.when.phrases in said)]
        return meant or (
            targets[-1:]
            if self._times
            or self._places
            or (self.inquiry.core.has(Tag.THEN) and not self.inquiry.whole.has(Tag.BOTH))
            else targets
        )

    def _targets_of(self, mention: Mention, earlier: Sequence[Target]) -> list[Target]:
        if mention.kind is MentionKind.THERE:
            return [replace(target, when=None) for target in earlier]
        return [target_of(mention)]

    def _times_for(
        self, places: Sequence[Listing], before: When | None
    ) -> tuple[list[list[When]], list[int]]:
        """The lists of times, and which of them each list of places takes: -1 for all."""
        periods = merged(self._times)
        whole = self.inquiry.whole
        is_new_story = not (whole.is_terse or whole.is_past or whole.has(Tag.REPAIR)) and (
            len(self.inquiry.clauses) > 1 or whole.has(Tag.FUTURE)
        )
        if (
            before
            and before.looks_back
            and (is_new_story or (before.phrases[0].days and (self._places or not whole.is_terse)))
        ):
            before = (
                None if any(when.has_day for _, when in periods) else before
            )  # a new question, not "and Monday?"
        is_narrowing = self.is_fragment or any(one.pick is not None for one in self._places)
        lists = [
            (listing, whens)
            for listing in self.selection.times
            if (
                whens := [
                    continuing(when, before, is_narrowing) for one, when in periods if one in listing.mentions
                ]
            )
        ]
        if len(places) < 2 or len(lists) < 2:
            order = [-1] * max(1, len(places))
        elif len(places) == len(lists):
            order = list(range(len(places)))
        else:
            order = [min(range(len(lists)), key=lambda at: _apart(place, lists[at][0])) for place in places]
        return [_sharing_week(whens) for _, whens in lists], order


def _either_way(what: str, evidence: Evidence | bool) -> Iterator[tuple[bool, float, Sequence[str]]]:
    """Whether it is kept, the logarithm of that chance, and the features that the ranker weighs."""
    if isinstance(evidence, bool):
        yield evidence, 0, ()
        return
    yield True, log(evidence.chance), [f"same {what}:{name}" for name in evidence.weights]
    yield False, log(chance_of(-evidence.score)), ()


def _apart(place: Listing, time: Listing) -> tuple[bool, int]:
    return place.clause is not time.clause, abs(place.mentions[0].first - time.mentions[0].first)


def _sharing_week(whens: list[When]) -> list[When]:
    """ "Monday or Tuesday next week" and "23rd or 26th January" say the week or the month once."""
    phrases = [when.phrases[0] for when in whens if when.phrases]
    weeks = next((phrase.weeks for phrase in phrases if phrase.weekday and phrase.weeks is not None), None)
    month = next((phrase.month for phrase in phrases if phrase.day and not phrase.feast), None)
    month = month or next(
        (phrase.month for phrase in reversed(phrases) if phrase.day and not phrase.feast), None
    )

    def completed(phrase: TimePhrase) -> TimePhrase:
        if phrase.day:
            return replace(phrase, month=phrase.month or month)
        return replace(phrase, weeks=weeks) if phrase.weekday and phrase.weeks is None else phrase

    return (
        [replace(when, phrases=tuple(map(completed, when.phrases))) for when in whens]
        if len(whens) > 1
        else whens
    )
