"""The time, the date, and how long there is to go."""

from collections.abc import Iterator
from datetime import date, timedelta

from agent.chat import Card
from agent.clock.facts import TimeFacts
from agent.clock.offsets import local, minutes_between, next_change
from agent.language.query import Focus
from agent.period import Grain
from agent.places.place import HIDDEN_HOME
from agent.replies.clock import phrases
from agent.replies.voice import Voice, translatable

_CHANGE_NOTICE_DAYS = 7
_NEARBY_DAYS = {
    -1: translatable("Yesterday was {date}."),
    0: translatable("Today is {date}."),
    1: translatable("Tomorrow is {date}."),
    2: translatable("The day after tomorrow is {date}."),
}


def now_card(fact: TimeFacts, voice: Voice) -> Card:
    place, now = fact.place, local(fact.now, fact.place.zone)
    headline = voice.say(
        "It is {clock} {where}, on {date}.",
        clock=voice.clock(now),
        where=phrases.where(place, voice),
        date=phrases.dated_weekday(now, voice),
    )
    clocks = [*phrases.clocks_across(place, now, voice)] or [*phrases.assumptions(place, now, voice)]
    return Card(headline, phrases.title(fact, now, voice), (*clocks, *_local_notes(fact, voice)))


def date_card(fact: TimeFacts, voice: Voice) -> Card:
    first, away = _first_day(fact)
    last = (fact.period.end - timedelta(seconds=1)).date() if fact.period.grain is Grain.DAYS else first
    dated = phrases.dated_weekday(first, voice)
    lines = [] if away in _NEARBY_DAYS else [_days_away(away, voice)]
    if last > first:
        headline = voice.say(
            "That is {first} to {last}.", first=dated, last=phrases.dated_weekday(last, voice)
        )
        lines = []
    elif away in _NEARBY_DAYS:
        headline = voice.say(_NEARBY_DAYS[away], date=dated)
    elif fact.focus is Focus.WEEKDAY:
        message = (
            translatable("{date} is a {weekday}.") if away > 0 else translatable("{date} was a {weekday}.")
        )
        headline = voice.say(message, date=phrases.full_date(first, voice), weekday=voice.weekday(first))
    else:
        message = translatable("That is {date}.") if away > 0 else translatable("That was {date}.")
        headline = voice.say(message, date=dated)
    lines += phrases.assumptions(fact.place, fact.period.start, voice)
    return Card(headline, phrases.title(fact, fact.period.start, voice), tuple(lines))


def countdown_card(fact: TimeFacts, voice: Voice) -> Card:
    day, away = _first_day(fact)
    is_later_today = away == 0 and minutes_between(fact.now, fact.period.start) > 0
    if fact.period.grain is Grain.MOMENT or is_later_today:
        return _moment_card(fact, voice)
    if away == 0 or (away < 0 and minutes_between(fact.now, fact.period.end) > 0):
        return date_card(fact, voice)
    message = translatable("{span} until {date}.") if away > 0 else translatable("{span} since {date}.")
    headline = voice.say(message, span=phrases.days(abs(away), voice), date=phrases.dated_weekday(day, voice))
    today = phrases.dated_weekday(local(fact.now, fact.place.zone), voice)
    return Card(headline, phrases.title(fact, fact.now, voice), (voice.say(_NEARBY_DAYS[0], date=today),))


def _moment_card(fact: TimeFacts, voice: Voice) -> Card:
    place, typed = fact.place, fact.period.start
    moment, minutes = local(typed, place.zone), minutes_between(fact.now, typed)
    if minutes == 0:
        return now_card(fact, voice)
    headline = voice.say(
        translatable("{reading} {where} is {span} from now.")
        if minutes > 0
        else translatable("{reading} {where} was {span} ago."),
        reading=phrases.reading(moment, fact.now, voice),
        where=phrases.where(place, voice),
        span=phrases.duration(minutes, voice),
    )
    lines = (*phrases.odd_hour(typed, place, voice), *phrases.assumptions(place, moment, voice))
    return Card(headline, phrases.title(fact, moment, voice), lines, moment=moment)


def _first_day(fact: TimeFacts) -> tuple[date, int]:
    """The day asked about, and how many days it is from the place's today."""
    day = local(fact.period.start, fact.place.zone).date()
    return day, (day - local(fact.now, fact.place.zone).date()).days


def _days_away(count: int, voice: Voice) -> str:
    message = translatable("{span} from today.") if count > 0 else translatable("{span} before today.")
    return voice.say(message, span=phrases.days(abs(count), voice))


def _local_notes(fact: TimeFacts, voice: Voice) -> Iterator[str]:
    place = fact.place
    if place.reference == HIDDEN_HOME:
        return
    if place.region and place.region.en == "Xinjiang":
        yield voice.say(
            "That is Beijing time. By Xinjiang's unofficial local time it is {clock}.",
            clock=voice.clock(local(fact.now, "Asia/Urumqi")),
        )
    if change := next_change(place.zone, fact.now, _CHANGE_NOTICE_DAYS):
        yield voice.say(
            translatable("Clocks go forward {span} at {reading}.")
            if change.minutes > 0
            else translatable("Clocks go back {span} at {reading}."),
            span=phrases.duration(change.minutes, voice),
            reading=phrases.reading(change.old, fact.now, voice),
        )
