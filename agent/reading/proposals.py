"""Wishes for a setting, a named place or a later message, as the commands that would grant them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from agent.domain.errors import UnreadablePeriod
from agent.domain.question import Focus, Intent, Question
from agent.domain.resolving import clock_time, hours_of_day
from agent.domain.response import CommandCall
from agent.domain.when import TimePhrase
from agent.reading.clauses import Excerpt
from agent.reading.keywords import meaning_of
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.periods import one_period

_ALERTS = {
    **dict.fromkeys((Focus.CYCLONE, Focus.TORNADO, Focus.FLOOD, Focus.DANGER), "warning"),
    Focus.FREEZING_RAIN: "ice",
    **dict.fromkeys((Focus.STORM, Focus.HAIL), "storm"),
    **dict.fromkeys((Focus.SNOW, Focus.BLIZZARD), "snow"),
    **dict.fromkeys((Focus.RAIN, Focus.UMBRELLA), "rain"),
    **dict.fromkeys((Focus.FROST, Focus.COLD), "frost"),
    Focus.HOT: "heat",
    Focus.WIND: "wind",
    Focus.AIR: "air",
}
_KIND_BY_UNIT = dict.fromkeys(("kmh", "mph", "ms", "knots", "beaufort"), "wind")
_SETTING_OF = {**_KIND_BY_UNIT, "metric": "units", "imperial": "units", "12h": "clock", "24h": "clock"}
_ENDS_IN_NUMBER = re.compile(r"([^\d#]{1,20})#?([0-9]{1,9})")


def proposal_in(message: Excerpt, previous: Question | None) -> CommandCall | None:
    call = _name_to_drop(message) or _number_to_cancel(message)
    if not (call or message.has(Tag.VETO, Tag.CANCEL)):
        call = (
            _setting(message)
            or _briefing_moved(message)
            or _place_to_keep(message)
            or _subscription(message, previous)
            or _same_each_day(message, previous)
        )
    return call and replace(call, proposed=True)


def is_wish_for_later(message: Excerpt) -> bool:
    """Such a message is not answered now, even if no proposal fits it."""
    if message.has(Tag.NOTIFY, Tag.REMIND) and not message.is_past:
        return not message.has(Tag.WHETHER) or message.has(Tag.YOU, Tag.WHENEVER)
    if message.has(Tag.DAILY, Tag.WEEKDAYS, Tag.EVERY):
        weekly = any(one.when and any(phrase.weekday for phrase in one.when.phrases) for one in message.times)
        is_dated = any(one.when and one.when.has_day for one in message.times) and not (
            weekly and message.has(Tag.EVERY)
        )
        is_wanted = message.has(Tag.TELL) or not (message.asks or message.has(Tag.REMARK, Tag.SELF))
        return is_wanted and not is_dated and message.has(Tag.TOPIC)
    if not message.has(Tag.TELL) or message.has(Tag.WHETHER):
        return False  # "tell me whether it will rain before noon" wants its answer now
    is_dated = any(one.when and one.when.has_day for one in message.times)
    return message.has(Tag.CHANGE) or (message.has(Tag.WHENEVER) and not is_dated and bool(_kinds(message)))


def units_in(excerpt: Excerpt) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(value["units"]) for value in _values(excerpt, "units")))


def _values(excerpt: Excerpt, name: str) -> Iterator[dict[str, Any]]:
    return (dict(word.value) for word in excerpt.words if word.value and name in word.value)


def _setting(message: Excerpt) -> CommandCall | None:
    if message.mentions or message.strays > 1 or not message.has(Tag.ADOPT):
        return None
    if units := units_in(message):
        return CommandCall("units", {_SETTING_OF[unit]: unit for unit in units})
    language = next(_values(message, "language"), None)
    return CommandCall("language", language) if language else None


def _place_to_keep(message: Excerpt) -> CommandCall | None:
    row, towns = message.row, [one for one in message.mentions if one.kind is MentionKind.PLACE]
    if not towns or message.weather_cues or message.time_cues or message.times or message.strays > 2:
        return None
    if message.has(Tag.FOLLOW) and message.has_question_mark:  # "Dad is in Hull, same for him?"
        return None
    town = towns[-1]
    verb = next((index for index in message.indexes if row[index].has(Tag.LIVES)), None)
    # Where the verb comes last, the town stands between it and its subject.
    owner = row.before(town.first if verb == town.last + 1 else verb or 0, Tag.PARTICLE, Tag.POSSESSIVE)
    if owner.has(Tag.KIN, Tag.OWN_NAME, Tag.SOMEWHERE) or (owner.is_name and not owner.is_unspaced):
        return CommandCall("places", {"add": owner.typed, "place": town.name})
    is_own = message.has(Tag.MY_HOME) and not message.has(Tag.KIN, Tag.OTHER, Tag.NOT)
    return CommandCall("home").at(town.name) if is_own else None


def _name_to_drop(message: Excerpt) -> CommandCall | None:
    """As in "forget Mum"."""
    tokens = [message.row[index] for index in message.indexes]
    names = [token.typed for token in tokens if token.has(Tag.OWN_NAME)]
    small = (Tag.OWN_NAME, Tag.SELF, Tag.POSSESSIVE, Tag.ARTICLE, Tag.PARTICLE, Tag.COURTESY, Tag.MARK)
    rest = " ".join(token.typed for token in tokens if not token.has(*small))
    is_wish = len(names) == 1 and meaning_of(rest, ("drop",))
    return CommandCall("places", {"remove": names[0]}) if is_wish else None


def _number_to_cancel(message: Excerpt) -> CommandCall | None:
    """As in "cancel #2", which is also what the button says."""
    found = _ENDS_IN_NUMBER.fullmatch(message.typed)
    if found and meaning_of(found[1].strip(), ("cancel",)):
        return CommandCall("subscriptions", {"cancel": found[2]})
    return None


def _briefing_moved(message: Excerpt) -> CommandCall | None:
    """As in "move my briefing from 7 to 6:30"."""
    clocks = [one.when for one in message.times if one.when and one.when.has_clock]
    if not (clocks and message.has(Tag.BRIEFING) and message.has(Tag.MOVE)):
        return None
    values = {"time": f"{clock_time(clocks[-1].phrases[-1]):%H:%M}", "change": True}
    return CommandCall("daily", values).at(next((one.name for one in message.places if one.name), None))


def _same_each_day(message: Excerpt, previous: Question | None) -> CommandCall | None:
    """As in "send me that every morning", which says neither what nor where."""
    is_wish = message.has(Tag.TELL, Tag.NOTIFY) and message.has(Tag.DAILY, Tag.WEEKDAYS, Tag.EVERY)
    says_more = message.strays or message.places or message.weather_cues or message.time_cues
    if not (is_wish and previous) or says_more or len(previous.places) > 1:
        return None
    if any(one.when and not one.when.phrases for one in message.times) or not (call := _briefing(message)):
        return None
    if previous.intent is Intent.EVERYONE:
        return replace(call, values={**call.values, "everyone": True})
    return call.at(next(iter(previous.places), None)) if previous.intent is Intent.WEATHER else None


def _subscription(message: Excerpt, previous: Question | None) -> CommandCall | None:
    """None where a proposal would leave out something that was asked for."""
    places = [one for one in message.places if one.is_named]
    if (
        not is_wish_for_later(message)
        or len(places) > 1
        or any(one.when and not one.when.phrases for one in message.times)
    ):
        return None
    kinds, times = _kinds(message), message.times
    is_routine = message.has(Tag.DAILY, Tag.WEEKDAYS, Tag.EVERY)
    if is_routine and not (kinds and message.has(Tag.WHENEVER, Tag.NOTIFY)):
        call = _briefing(message) if message.has(Tag.TOPIC) else None
    elif (
        message.has(Tag.REMIND)
        and not message.has(Tag.WHENEVER, Tag.CHANGE)
        and message.has(Tag.NEED, Tag.FOR)
    ):
        call = None  # an ordinary reminder
    elif (when := one_period(times)) and when.has_day:
        is_whole_day = not any(one.has_time or one.has_amount for one in when.phrases)
        is_watch = is_whole_day and (kinds or message.has(Tag.CHANGE)) and not any(_values(message, "amount"))
        call = CommandCall("watch", {"when": when}) if is_watch else None
    else:
        call = _alert(message, kinds[0]) if len(kinds) == 1 else None
    points_back = any(one.kind is MentionKind.THERE for one in message.places)
    there = previous.places[-1] if points_back and previous and previous.places else None
    return call and call.at(places[0].name if places else there)


def _kinds(message: Excerpt) -> list[str]:
    if message.focuses(Intent.WARNINGS):
        return ["warning"]
    kinds = [_ALERTS[focus] for focus in message.focuses(Intent.WEATHER) if focus in _ALERTS]
    if not kinds and (limit := next(_values(message, "amount"), None)):
        by_side = {"above": "heat", "below": "frost"} if limit.get("unit", "") in ("", "c", "f") else {}
        kinds = [
            *filter(None, [_KIND_BY_UNIT.get(limit.get("unit", "")) or by_side.get(limit.get("side", ""))])
        ]
    return list(dict.fromkeys(kinds))


def _alert(message: Excerpt, kind: str) -> CommandCall | None:
    values: dict[str, Any] = {"kind": kind}
    if any(word.has(Tag.NUMBER) and word.number != 1 for word in message.words):
        return None
    if limit := next(_values(message, "amount"), None):
        values["threshold"] = {
            "value": float(limit["amount"]) * limit.get("sign", 1),
            "unit": limit.get("unit", ""),
        }
    if kind == "warning":
        values |= next(_values(message, "level"), {})
    if message.times or message.has(Tag.WEEKDAYS):
        try:
            hours = hours_of_day(when) if (when := one_period(message.times)) else None
        except UnreadablePeriod:
            return None
        values["hours"] = {"hours": hours, "weekdays": message.has(Tag.WEEKDAYS)}
    return CommandCall("alert", values)


def _briefing(message: Excerpt) -> CommandCall | None:
    phrases = [(one, phrase) for one in message.times if one.when for phrase in one.when.phrases]
    days = [phrase.weekday for _, phrase in phrases if phrase.weekday and message.has(Tag.EVERY)]
    about = _period_told(message.times, bool(days))
    timed = [phrase for _, phrase in phrases if phrase.has_time]
    moment = next((phrase for phrase in timed if phrase.hour is not None), next(iter(timed), TimePhrase()))
    if not (moment.clock or moment.part) and moment.hour is not None:
        moment = replace(moment, part=next((one.part for one in timed if one.part), None))
    if not (moment.clock or moment.part or moment.minute) and 1 <= (moment.hour or 0) <= 5:
        moment = replace(moment, clock="pm")  # few want a briefing before dawn without saying so
    values: dict[str, Any] = {"time": f"{clock_time(moment):%H:%M}"}
    values["days"] = days or ("weekdays" if message.has(Tag.WEEKDAYS) else "everyday")
    return CommandCall("daily", values | about | ({"everyone": True} if message.has(Tag.EVERYONE) else {}))


def _period_told(times: Sequence[Mention], has_days: bool) -> dict[str, Any]:
    """The "weekend" of "every Friday at 5, the weekend's weather"."""
    for mention in times:
        when = mention.when
        phrase = when.phrases[0] if when else TimePhrase()
        if when and (
            phrase.days
            or phrase.span
            or phrase.amount_days
            or (phrase.weeks is not None and not phrase.weekday)
        ):
            kept = replace(
                phrase,
                hour=None,
                minute=0,
                clock=None,
                part=None,
                weekday=None if has_days else phrase.weekday,
            )
            return {"about": replace(when, words=when.day_words or when.words, phrases=(kept,))}
    return {}
