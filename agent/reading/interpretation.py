"""The ways to take one inquiry, each as the choices that lead to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from math import inf, log

from agent.domain.question import OWN_CLOCK, Focus, Intent, Question
from agent.reading.clauses import Inquiry
from agent.reading.day_variations import DayVariations
from agent.reading.days import day_features
from agent.reading.evidence import Choice, Evidence, Way
from agent.reading.features import Features, traits
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind, MentionRole
from agent.reading.place_variations import PlaceVariations
from agent.reading.roles import Listing, Selection, roles_in, selections, weigh_mentions
from agent.reading.situation import Situation
from agent.reading.subjects import Subject, weigh_subjects
from agent.reading.tense import in_tense
from agent.reading.time_questions import time_questions
from agent.reading.weather_questions import WeatherReading
from agent.sources.places.zones import is_zone_name

_REACH = 8.5  # log-odds behind the likeliest, beyond which the ranker is not asked
_PLAIN_REACH = 4.5
# Beyond these log-odds, the ranker has no say in whether a plain or a vetoed inquiry is talk.
_PLAIN_MARGIN, _VETOED = 1, -7
_LEAST_SURE, _SUREST = -10, 6  # log-odds for a subject, beyond which nothing more is told
_LIKELY_NAME = 0.5  # log-odds
_BRIEF_WORDS = 5
_MOST_PLACES = 5
_MOST_VARIED = 4  # questions
_SURELY_THE_TIME = 3  # log-odds; without a word of the weather, no other subject is then tried
_SECOND_SUBJECT = -2
_LEAST_SUBJECT = -5.5  # log-odds against the first, so that every subject is tried


@dataclass(frozen=True, eq=False)
class Interpretation:
    source: "Interpreter"
    question: Question | None  # None takes the inquiry for talk
    selection: Selection
    steps: tuple[Choice, ...] = ()
    subject: Subject | None = None

    @cached_property
    def prior(self) -> float:
        return sum(step.prior for step in self.steps)

    @property
    def places(self) -> tuple[str, ...]:
        return self.question.places if self.question else ()

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        """Its steps, and what the question comes to."""
        if self.question is None:
            return self.steps
        source, situation = self.source, self.source.situation
        choices = [*self.steps, *map(source.choice, traits(self.question, self.selection, situation))]
        if self.question.intent is not Intent.TIME:
            choices.append(
                Choice("days", 0, [*day_features(self.question, situation.previous, situation.now)])
            )
        if source.inquiry.is_plain:
            choices.append(Choice("plain", self.prior, ()))  # which counts its priors a second time
        return tuple(choices)

    @property
    def roles(self) -> Iterator[tuple[Mention, MentionRole]]:
        question = self.question
        for mention, role in roles_in(self.source.listings, self.selection):
            if question and question.origin and mention.name == question.origin:
                role = MentionRole.ORIGIN
            elif question and question.origin and mention.name in question.places:
                role = MentionRole.ASKED
            yield mention, role


class Interpreter:
    def __init__(self, inquiry: Inquiry, situation: Situation) -> None:
        self.inquiry, self.situation = in_tense(inquiry), situation
        self.listings = weigh_mentions(self.inquiry)
        self.features = Features(self.inquiry, situation)
        self._selections = _worth_trying(selections(self.listings), self.inquiry)
        self.subjects = weigh_subjects(
            self.inquiry, self.listings, self._selections[0], situation.previous, situation.awaiting_place
        )
        self._units = self.inquiry.whole.units
        self._choices: dict[object, Choice] = {}

    def interpretations(self) -> list[Interpretation]:
        """Those within reach of the likeliest, by the weights that were set and not trained."""
        priors = _subject_priors(self.inquiry, self.subjects, self.situation.previous)
        talk = Interpretation(self, None, self._selections[0])
        best, is_plain = max(priors.values()), self.inquiry.is_plain
        if _is_surely_talk(self.inquiry, self.subjects):
            return [talk]
        reach = _PLAIN_REACH if is_plain else _REACH
        least = best + log(self._selections[0].chance) - reach
        found = [
            Interpretation(self, self._in_units(question), selection, (*steps, *own), subject)
            for subject, prior in priors.items()
            for selection in self._selections
            if (so_far := prior + log(selection.chance)) > least
            for steps in [(self._about(subject, prior), *self._picking(selection))]
            for question, own in self._questions(subject, selection, least - so_far)
        ]
        found.sort(key=lambda one: -one.prior)
        if not found or len(found[0].places) > _MOST_PLACES:
            return [talk]
        distinct: dict[Question | None, Interpretation] = {}
        for one in found:
            distinct.setdefault(one.question, one)
        varied = [
            other for one in list(distinct.values())[:_MOST_VARIED] for other in self._varied(one, least)
        ]
        return [*found, *varied] if is_plain and best >= _PLAIN_MARGIN else [talk, *found, *varied]

    def as_weather(self) -> Question:
        """Whatever the inquiry is about."""
        return max(
            self._questions(Subject.WEATHER, self._selections[0], -inf), key=lambda pair: pair[1][0].prior
        )[0]

    def choice(self, name: str) -> Choice:
        """One that the whole inquiry speaks for or against."""
        if name not in self._choices:
            self._choices[name] = Choice(name, 0, self.features.message)
        return self._choices[name]

    def _listing(self, listing: Listing) -> Choice:
        if listing not in self._choices:
            name = "this time" if listing.is_time else "this place"
            self._choices[listing] = Choice(name, 0, self.features.of_listing(listing))
        return self._choices[listing]

    def _picking(self, selection: Selection) -> Iterator[Choice]:
        yield Choice("selection", log(selection.chance), tuple(selection.fit.weights))
        yield from map(self._listing, (*selection.places, *selection.times))

    def _about(self, subject: Subject, prior: float) -> Choice:
        if subject not in self._choices:
            features = self.features.with_message(self.subjects[subject].weights)
            self._choices[subject] = Choice(subject, prior, features)
        return self._choices[subject]

    def _in_units(self, question: Question) -> Question:
        return replace(question, units=self._units) if self._units else question

    def _varied(self, one: Interpretation, least: float) -> Iterator[Interpretation]:
        question = one.question
        if question is None or question.intent is Intent.EVERYONE or question.origin:
            return
        given = (question, self.inquiry, one.selection, self.situation, self.features)
        for other in (*PlaceVariations(*given), *DayVariations(*given)):
            if other.question != question and one.prior + other.evidence.score > least:
                details = Choice(
                    f"{other.name} by", other.evidence.score, (*other.evidence.weights, *other.details)
                )
                steps = (*one.steps, details, self.choice(other.name))
                yield Interpretation(self, other.question, one.selection, steps, one.subject)

    def _questions(self, subject: Subject, selection: Selection, least: float) -> Iterator[Way]:
        inquiry, previous = self.inquiry, self.situation.previous
        is_fragment, is_time = subject is Subject.FOLLOW_UP, subject is Subject.TIME
        if previous and subject is Subject.WEATHER and not previous.places:
            is_away = previous.origin and previous.origin != OWN_CLOCK
            previous = previous.at(previous.origin or "") if is_away else previous  # "there" is that clock's
        if is_time or (is_fragment and previous and _stays_with_the_clock(inquiry, selection, previous)):
            found = time_questions(inquiry, selection, self.situation, is_fragment, self.features)
            return (pair for pair in found if pair[1][0].prior > least)
        if previous and previous.intent is Intent.TIME:
            previous = previous.at(*filterfalse(is_zone_name, previous.places))  # a zone has no weather
            if is_fragment:
                previous = Question(Intent.WEATHER).at(*previous.places)
        is_fragment = is_fragment and not _asks_its_own(inquiry)
        reading = WeatherReading(
            inquiry,
            selection,
            previous,
            is_fragment,
            self.situation.is_same_message,
            self.situation.awaiting_place,
        )
        return reading.questions(least)


def _is_surely_talk(inquiry: Inquiry, subjects: Mapping[Subject, Evidence]) -> bool:
    """The ranker saw mostly questions, and would give a card for "Paris is lovely"."""
    whole, subject = inquiry.whole, max(subjects, key=lambda one: subjects[one].score)
    log_odds = subjects[subject].score
    if inquiry.is_plain and subject is Subject.TIME:
        return log_odds < 0
    is_remark = whole.has(Tag.REMARK) and whole.weather_cues and not inquiry.asking
    is_statement = is_remark or any("statement" in one.weights for one in subjects.values())
    is_brief = len(whole.words) <= _BRIEF_WORDS and (whole.has(Tag.VETO) or is_statement)
    if inquiry.is_plain or is_brief or (whole.has(Tag.FAREWELL) and not inquiry.asking):
        return log_odds <= -_PLAIN_MARGIN
    return inquiry.core.has(Tag.VETO) and log_odds <= _VETOED


def _worth_trying(found: list[Selection], inquiry: Inquiry) -> list[Selection]:
    """A plain question is never answered for home in place of a likely name, even an unknown one.

    Nor is one that asks about "here" answered for where someone else was said to be.
    """
    likely = {one for one in found[0].places if one.score > _LIKELY_NAME}
    kept = likely if inquiry.is_plain else _here_against_theirs(likely, found)
    return [one for one in found if kept.issubset(one.places)]


def _here_against_theirs(likely: set[Listing], found: list[Selection]) -> set[Listing]:
    here = {one for one in likely if one.mentions[0].kind is MentionKind.HERE and not one.is_in_story}
    passed = [one for own in found for one in own.places if one not in likely and one.mentions[0].is_named]
    return here if passed and all("someone_elses" in one.evidence.weights for one in passed) else set()


def _asks_its_own(inquiry: Inquiry) -> bool:
    """ "Can we picnic on Saturday?" may keep the last place, but not what was asked of it, or its hours."""
    core = inquiry.core
    is_whole = (
        core.weather_cues
        or core.has(Tag.FEASIBLE, Tag.SUITS)
        or (core.has(Tag.WHETHER) and core.has(Tag.OUTING, Tag.ERRAND, Tag.NEED))
    )
    return bool(is_whole) and not inquiry.whole.has(Tag.FOLLOW, Tag.REPAIR, Tag.NOT)


def _stays_with_the_clock(inquiry: Inquiry, selection: Selection, previous: Question) -> bool:
    """No clock has a time for "Tokyo tomorrow"."""
    if previous.intent is not Intent.TIME or inquiry.core.weather_cues:
        return False
    names_day = any(one.when and one.when.has_day and not one.when.has_clock for one in selection.mentions)
    return (
        not names_day or previous.focus is not Focus.GENERAL or bool(previous.origin and not selection.places)
    )


def _subject_priors(
    inquiry: Inquiry, subjects: Mapping[Subject, Evidence], previous: Question | None
) -> dict[Subject, float]:
    """As log-odds against talk."""
    core = inquiry.core
    first = max(subjects, key=lambda one: subjects[one].score)
    best, is_whole = subjects[first].score, core.weather_cues or core.time_cues
    if not (is_whole or "conversion" in subjects[first].weights):
        # With nothing else to go on, a place or a day means what the last question did.
        leaves_the_clock = previous and previous.intent is Intent.TIME and subjects[Subject.WEATHER].score > 0
        if leaves_the_clock and core.has(Tag.HOW_IS, Tag.FEASIBLE, Tag.IS_IT) and core.times:
            first = Subject.WEATHER
        elif Subject.FOLLOW_UP in subjects and subjects[Subject.FOLLOW_UP].score > 0:
            first = Subject.FOLLOW_UP
    if first is Subject.TIME and best >= _SURELY_THE_TIME and not inquiry.whole.weather_cues:
        return {first: min(best, _SUREST)}
    best = max(_LEAST_SURE, min(best, _SUREST))
    return {
        subject: best
        if subject is first
        else max(min(evidence.score, best) + _SECOND_SUBJECT, best + _LEAST_SUBJECT)
        for subject, evidence in subjects.items()
    }
