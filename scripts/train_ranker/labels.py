"""Whether some questions come to the places and days of a turn's label, without fetching any weather."""

import asyncio
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any

from agent.domain.errors import AmbiguousPlace, Unanswerable
from agent.domain.folding import fold
from agent.domain.period import Grain
from agent.domain.place import Place
from agent.domain.question import OWN_CLOCK, Intent, Question, Target
from agent.domain.resolving import period_of
from agent.domain.weather.past import LAST_TIME
from agent.domain.weather.reach import answering_intent
from agent.domain.weather.spans import NEXT_TIME, RANKING
from agent.sources.places.gazetteer import Gazetteer
from agent.sources.places.ranking import kilometres
from agent.sources.places.resolver import Places
from agent.sources.places.zones import zone_place

NOW = datetime(2027, 1, 13, 12, tzinfo=UTC)  # the clock that the conversations were written for
Turn = dict[str, Any]
_SAME_PLACE_KM = 25
_FORECAST_DAYS = range(-1, 16)


class _NoGeocoder:
    async def search(self, name: str, language: str) -> tuple[()]:
        return ()

    async def lookup(self, geonames_id: int, language: str) -> None:
        return None


class Judge:
    def __init__(self, gazetteer: Gazetteer, trusts_unknown_names: bool = False) -> None:
        """A name that the gazetteer lacks may be a spelling of the label, which the geocoder would find."""
        self._trusts_unknown_names = trusts_unknown_names
        self._places, self._runner = Places(gazetteer, _NoGeocoder()), asyncio.Runner()
        self.meanings = cache(self._meanings)

    def is_right(self, turn: Turn, questions: tuple[Question, ...], home: Place, language: str) -> bool:
        questions = tuple(one for one in questions if one.intent is not Intent.CALC)
        if turn["kind"] == "talk" or not questions:
            return turn["kind"] == "talk" and not questions
        clocks = [one for one in questions if one.intent is Intent.TIME]
        try:
            if turn["kind"] == "time":
                return len(clocks) == len(questions) and self._tells_the_time(turn, clocks, home, language)
            return self._covers(turn, [one for one in questions if one not in clocks], home, language)
        except Unanswerable:
            return False

    def _meanings(self, name: str | None, home: Place | None, language: str) -> tuple[Place, ...]:
        """Several if the person would be asked which, and none for a name that the gazetteer lacks."""
        if name in (None, OWN_CLOCK):
            return (home,) if home else ()
        try:
            return (self._runner.run(self._places.resolve(name, home, language)),)
        except AmbiguousPlace as problem:
            return tuple(problem.choices)
        except Unanswerable:
            return ()

    def _labels_of(self, name: str | None, turn: Turn, home: Place, language: str) -> list[int]:
        def is_meant(label: str) -> bool:
            found, labelled = self.meanings(name, home, language), self.meanings(label, home, "en")
            is_namesake = name and fold(name).partition(",")[0] == fold(label).partition(",")[0]
            if is_namesake and ("," not in label or not (found and labelled)):
                return True
            if self._trusts_unknown_names and name and not (found and labelled):
                return home not in (*found, *labelled)
            return any(kilometres(one, other) <= _SAME_PLACE_KM for one in found for other in labelled)

        return [at for at, label in enumerate(turn.get("about", ())) if is_meant(label["place"])]

    def _covers(self, turn: Turn, questions: list[Question], home: Place, language: str) -> bool:
        is_usual = turn["kind"] == "typical"
        wanted = [
            _days(date.fromisoformat(one["from"]), date.fromisoformat(one["to"]), is_usual)
            for one in turn["about"]
        ]
        missing = [set(days) for days in wanted]
        for question, target in ((one, target) for one in questions for target in one.targets):
            own = self._labels_of(target.place, turn, home, language)
            place = next(iter(self.meanings(target.place, home, language)), home)
            days, is_answered_as_usual = _days_asked(question, target, place.local(NOW))
            picks_its_days = target.when is None and question.focus in {*NEXT_TIME, *LAST_TIME}
            is_labelled = picks_its_days or days <= {day for at in own for day in wanted[at]}
            if not own or not is_labelled or is_answered_as_usual != is_usual:
                return False
            for at in own:
                missing[at] = set() if picks_its_days or question.focus in RANKING else missing[at] - days
        return not any(missing)

    def _tells_the_time(self, turn: Turn, questions: list[Question], home: Place, language: str) -> bool:
        def clock(name: str | None) -> Place:
            zone = zone_place(name, language) if name and name != OWN_CLOCK else None
            return zone or next(iter(self.meanings(name, home, language)), home)

        def offset(name: str | None) -> timedelta | None:
            return clock(name).local(NOW).utcoffset()

        asked = [(one, target) for one in questions for target in one.targets]
        if shows := turn.get("shows"):
            moments = (
                clock(target.place).local(period_of(target.when, clock(one.origin).local(NOW)).start)
                for one, target in asked
                if one.origin
            )
            return {f"{one:%H:%M}" for one in moments} == ({shows} if isinstance(shows, str) else set(shows))
        told = {offset(target.place) for _, target in asked}
        labelled = {offset(one["place"]) for one in turn.get("about", ())}
        return not any(one.origin for one in questions) and told ^ labelled <= {offset(None)}


def _days(first: date, last: date, in_any_year: bool) -> set[tuple[int, ...]]:
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return {day.timetuple()[in_any_year:3] for day in days if (day.month, day.day) != (2, 29)}


def _days_asked(question: Question, target: Target, now: datetime) -> tuple[set[tuple[int, ...]], bool]:
    """And whether they get the usual weather. A night may run into the next day."""
    period = period_of(target.when, now)
    is_usual = Intent.USUAL in (
        question.intent,
        answering_intent(period, question.focus, now, _FORECAST_DAYS),
    )
    slack = 0 if period.grain is not Grain.HOURS else 12 if period.start.hour >= 18 else 6
    first, last = period.start, max(period.start, period.end - timedelta(hours=slack, seconds=1))
    is_a_month = is_usual and first.date() == now.date() and (last + timedelta(1)).day == 1
    return _days(first.date().replace(day=1) if is_a_month else first.date(), last.date(), is_usual), is_usual
