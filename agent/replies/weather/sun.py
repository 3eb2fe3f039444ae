"""The card for sunrise and sunset."""

from dataclasses import replace
from datetime import date, datetime

from agent.chat import Card
from agent.language.query import Focus
from agent.period import Grain
from agent.replies.voice import Voice
from agent.replies.weather import layout
from agent.replies.weather.sentences import cannot_tell, line
from agent.replies.weather.timing import on_day
from agent.weather.facts import WeatherFacts
from agent.weather.forecast import Sun
from agent.weather.spans import dates_of


def sun_card(facts: WeatherFacts, voice: Voice) -> Card:
    days = dates_of(facts.period)
    first, suns = days[0], facts.forecast.suns
    is_sunrise = facts.focus is Focus.SUNRISE
    if is_sunrise and facts.period.grain is Grain.HOURS:
        first = days[-1]  # a night's sunrise is the one that ends it
    sun, when, moment = suns.get(first), on_day(first, facts, voice), None
    if sun is None:
        headline = cannot_tell(voice, when)
    elif sun.never_rises:
        headline = voice.say("The sun does not rise {when}: it is polar night.", when=when)
    elif sun.never_sets:
        headline = voice.say("The sun does not set {when}: it is polar day.", when=when)
    else:
        moment = sun.rise if is_sunrise else sun.set
        clock = _clock(moment, first, voice)
        if is_sunrise:
            headline = voice.say("Sunrise {when} is at {clock_time}.", when=when, clock_time=clock)
        else:
            headline = voice.say("Sunset {when} is at {clock_time}.", when=when, clock_time=clock)
    if facts.period.grain is Grain.DAYS:
        lines = [
            layout.labelled(voice.day(day), voice, _times(suns[day], day, voice))
            for day in days
            if day in suns
        ]
    else:
        facts = facts.on(first)
        lines = [line(_times(sun, first, voice), _daylight(sun, voice))] if sun and moment else []
    title = layout.title(facts, voice, "🌅" if is_sunrise else "🌇")
    return replace(layout.card(headline, title, lines + layout.caveats(facts, voice), voice), moment=moment)


def _times(sun: Sun, day: date, voice: Voice) -> str:
    if sun.never_rises or sun.never_sets:
        return voice.say("polar night") if sun.never_rises else voice.say("polar day")
    return voice.say(
        "sunrise {up} · sunset {down}", up=_clock(sun.rise, day, voice), down=_clock(sun.set, day, voice)
    )


def _daylight(sun: Sun, voice: Voice) -> str:
    hours, minutes = divmod(int(sun.set.timestamp() // 60 - sun.rise.timestamp() // 60), 60)
    return voice.say("{hours} h {minutes} min of daylight", hours=hours, minutes=minutes)


def _clock(moment: datetime, day: date, voice: Voice) -> str:
    """Near the polar circles either can fall on another date."""
    clock = voice.clock(moment)
    if moment.date() == day:
        return clock
    return voice.say("{clock_time} on {weekday}", clock_time=clock, weekday=voice.short_weekday(moment))
