"""The same question about other days than its mentions give."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from agent.domain.question import Intent, Question
from agent.domain.when import TimePhrase, When
from agent.reading.counting import days_only
from agent.reading.days import days_from_today
from agent.reading.features import kind_of
from agent.reading.lexicon import Tag
from agent.reading.mentions import MentionKind
from agent.reading.targets import in_any_year, without_hours
from agent.reading.variations import Variation, Variations, on_days

_DAY_SECONDS = 24 * 3600
_TODAY = When("", (TimePhrase(days=0),))
_NAMED_DAYS = ("day", "days", "today", "past")  # the kinds of time that can end a stay


class DayVariations(Variations):
    def __iter__(self) -> Iterator[Variation]:
        if self.question.intent is not Intent.TIME:
            yield from self._more_days()
            yield from self._other_tenses()
            yield from self._as_said()
            yield from self._counted_days()
            yield from self._bare_days()

    @cached_property
    def _signs_of_a_stay(self) -> dict[str, bool]:
        whole = self.inquiry.whole
        return {
            "those_days": whole.has(Tag.STAY),
            "comes_back": whole.has(Tag.RETURN) and len(whole.places) < 2,
        }

    @cached_property
    def _only_time(self) -> When | None:
        when = self.question.when
        return when if all(one.when == when for one in self.question.targets) else None

    def _more_days(self) -> Iterator[Variation]:
        question, previous = self.question, self.situation.previous
        whens = dict.fromkeys(one.when for one in question.targets)
        days = [without_hours(when) or when for when in whens if when]
        if not self.selection.times or not days or any(kind_of(one) not in _NAMED_DAYS for one in days):
            return
        if len(days) > 1:  # "out on the 20th, back on the 24th"
            yield self.varied("whole_stay", self._between(days[0], days[-1]), **self._signs_of_a_stay)
            return
        yield from self._stays(days[0])
        if not self.inquiry.whole.is_terse:
            yield self.varied(
                "from_today", self._between(_TODAY, days[0]), by_then=self.inquiry.core.has(Tag.BY_THEN)
            )
        if previous and previous.when and (last := without_hours(previous.when)):
            yield self.widened("with_the_last_day", on_days(question, [previous.when, question.when]))
            if kind_of(last) in _NAMED_DAYS:  # "we stay until Monday, so all three days"
                yield self.widened("since_the_last_day", self._between(last, days[0]))

    def _stays(self, day: When) -> Iterator[Variation]:
        """ "To Paris on Friday, back on Sunday", and "on Friday, for three days"."""
        times, now = self.inquiry.whole.times, self.situation.now
        for other in [one for one in times if one not in self.selection.mentions][:2]:
            if other.when and kind_of(other.when) in _NAMED_DAYS:
                stay = self._between(
                    *sorted((day, other.when), key=lambda when: days_from_today(when, now).start)
                )
                yield self.varied("stay", stay, *self.features.around(other), **self._signs_of_a_stay)
        for length in (one.when for one in times if one.when and one.when.phrases):
            if (count := length.phrases[0].amount_days) and not length.phrases[0].has_day:
                days = replace(day.phrases[0], amount_days=count, reach="within", edge=None)
                yield self.varied(
                    "for_so_long", on_days(self.question, [When(f"{day.words} {length.words}", (days,))])
                )

    def _between(self, first: When, last: When) -> Question:
        words = " – ".join(filter(None, (first.words, last.words)))
        return on_days(
            self.question, [When(words, (days_only(first.phrases[0]), days_only(last.phrases[-1])))]
        )

    def _other_tenses(self) -> Iterator[Variation]:
        question, when = self.question, self._only_time
        if question.intent is Intent.USUAL:
            question = replace(question, intent=Intent.WEATHER)
            yield self.varied("not_usual", question)
        elif when and any(phrase.month for phrase in when.phrases):
            yield self.varied("usual", replace(on_days(question, [in_any_year(when)]), intent=Intent.USUAL))
        if when is None or not when.has_day or any(phrase.is_relative for phrase in when.phrases):
            return
        if self.selection.times:
            tense = "future" if when.looks_back else "past"
            turned = replace(when, phrases=tuple(replace(one, tense=tense) for one in when.phrases))
            yield self.varied(f"{tense}_tense", on_days(question, [turned]))
        if not when.looks_back and all(phrase.weekday and not phrase.day for phrase in when.phrases):
            later = replace(when, phrases=tuple(replace(one, weeks=1) for one in when.phrases))
            yield self.varied(
                "next_week", on_days(question, [later]), in_the_stay=self._goes_on_from_the_last(later)
            )

    def _goes_on_from_the_last(self, later: When) -> bool:
        """As "the Saturday" does after a trip next week, where the coming one would be before the trip."""
        previous, now = self.situation.previous, self.situation.now
        if not (previous and previous.when) or any(
            one.kind is MentionKind.HERE for one in self.selection.mentions
        ):
            return False
        stay, days = days_from_today(previous.targets[-1].when, now), days_from_today(later, now)
        coming = days_from_today(self._only_time, now)
        return bool(stay and days and coming) and coming[0] < stay[0] <= days[0] <= stay[-1] + 2

    def _as_said(self) -> Iterator[Variation]:
        """Owing nothing to the last question."""
        said = [one.when for one in self.selection.mentions if one.when and one.when.phrases]
        if self._only_time is None or len(said) != 1 or not said[0].has_day:
            return
        if said[0].phrases != self._only_time.phrases:
            is_turned = self._only_time.looks_back and not said[0].looks_back
            yield self.varied("as_said", on_days(self.question, said), other_tense=is_turned)
        if len(said[0].phrases) == 1 and said[0].phrases[0].edge:  # "what if we waited until Sunday?"
            day = replace(said[0], phrases=(replace(said[0].phrases[0], edge=None),))
            yield self.varied("that_day_alone", on_days(self.question, [day]))

    def _counted_days(self) -> Iterator[Variation]:
        """ "Two days later" may count from the day last asked about, and not from today."""
        previous, when = self.situation.previous, self.question.when
        last = previous and previous.targets[-1].when
        if last and last.has_day and when and len(when.phrases) == 1 and self.selection.times:
            said = when.phrases[0]
            days = int(said.amount_days + said.amount_seconds // _DAY_SECONDS)
            if days and not said.has_day and said.reach != "within":
                shift = -days if said.reach in ("ago", "past") else days
                moved = tuple(replace(one, shift=one.shift + shift) for one in last.phrases if one.has_day)
                yield self.varied("days_on", on_days(self.question, [When(when.words, moved)]))

    def _bare_days(self) -> Iterator[Variation]:
        """A number that nothing explains may be a day of the month: "Davos 18-22"."""
        whole = self.inquiry.whole
        numbers = [word for word in whole.words if word.number in range(1, 32) and word.typed.isdigit()]
        if 1 <= len(numbers) <= 2 and not any(one.has_day for one in self.selection.times):
            words = whole.row.text[numbers[0].start : numbers[-1].end]
            days = When(words, tuple(TimePhrase(day=int(one.number or 0)) for one in numbers))
            details = (f"numbers:{len(numbers)}", f"above twelve:{(numbers[0].number or 0) > 12}")
            if len(words) < 12:
                yield self.varied(
                    "bare_day", on_days(self.question, [days]), *details, short=len(whole.words) < 5
                )
