"""Subscriptions in words: what one is, an alert, and a change to a watched day."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from agent.chat import Card
from agent.domain.place import Place
from agent.domain.subscriptions.alerts import NATURES, threshold_of
from agent.domain.subscriptions.rules import (
    WAKING_HOURS,
    Alert,
    Briefing,
    Hazard,
    Outlook,
    Rule,
    Spell,
    Subscription,
    WarningAlert,
    Watch,
)
from agent.domain.subscriptions.watching import Change, changes
from agent.domain.warnings import Severity
from agent.domain.weather.forecast import DAY, Credit
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.warnings import level_name
from agent.replies.weather.air import air_credited
from agent.replies.weather.layout import card, place_name
from agent.replies.weather.sentences import line

_CONDITIONS = {
    Hazard.RAIN: translatable("rain of {figure} an hour or more"),
    Hazard.SNOW: translatable("snow of {figure} an hour or more"),
    Hazard.FROST: translatable("frost, at {figure} or below"),
    Hazard.HEAT: translatable("heat of {figure} or more"),
    Hazard.WIND: translatable("gusts of {figure} or more"),
    Hazard.AIR: translatable("poor air, at US AQI {figure} or more"),
    Hazard.STORM: translatable("thunderstorms, or gusts of {figure} or more"),
    Hazard.ICE: translatable("freezing rain of {figure} an hour or more"),
}
_TOTALS = {
    Hazard.RAIN: translatable("rain totalling {figure} or more"),
    Hazard.SNOW: translatable("snow totalling {figure} or more"),
    Hazard.ICE: translatable("freezing rain totalling {figure} or more"),
}
_ANY_AMOUNT = {
    Hazard.RAIN: translatable("any rain"),
    Hazard.SNOW: translatable("any snow"),
    Hazard.ICE: translatable("any freezing rain"),
}
_WARNINGS = {
    Hazard.RAIN: ("🌧", translatable("Rain is forecast {when}, totalling about {figure}.")),
    Hazard.SNOW: ("🌨", translatable("Snow is forecast {when}, totalling about {figure}.")),
    Hazard.FROST: ("🥶", translatable("Frost is forecast {when}, down to {figure}.")),
    Hazard.HEAT: ("🌡", translatable("Heat is forecast {when}, up to {figure}.")),
    Hazard.WIND: ("💨", translatable("Strong wind is forecast {when}, with gusts up to {figure}.")),
    Hazard.AIR: ("😷", translatable("Poor air is forecast {when}, up to US AQI {figure}.")),
    Hazard.STORM: ("💨", translatable("A windstorm is forecast {when}, with gusts up to {figure}.")),
    Hazard.ICE: ("🧊", translatable("Freezing rain is forecast {when}, totalling about {figure}.")),
}
_THUNDER = ("⛈", translatable("Thunderstorms are forecast {when}, with gusts up to {figure}."))
_WITHOUT_FIGURE = {
    Hazard.STORM: translatable("Thunderstorms are forecast {when}."),
    Hazard.ICE: translatable("Freezing rain is forecast {when}."),
}
_CHANGES = {
    Change.TURNS_WET: translatable("wet after all"),
    Change.TURNS_DRY: translatable("dry after all"),
    Change.WETTER: translatable("more rain or snow"),
    Change.DRIER: translatable("less rain or snow"),
    Change.WARMER: translatable("warmer than it looked"),
    Change.COLDER: translatable("colder than it looked"),
    Change.WINDIER: translatable("more wind"),
    Change.CALMER: translatable("less wind"),
}


def describe(rule: Rule, place: Place, locale: Locale) -> str:
    where = place_name(place, locale)
    match rule:
        case Briefing(at, weekdays, chosen, about, everyone):
            days = _days(weekdays, chosen, locale) or locale.say("every day")
            where = locale.say("everyone") if everyone else where
            return line(
                locale.say(
                    "A briefing for {place}, {days} at {time}", place=where, days=days, time=locale.clock(at)
                ),
                about.words if about else None,
            )
        case Watch(day):
            return locale.say(
                "Changes to the forecast for {place} on {day}", place=where, day=locale.day(day)
            )
        case WarningAlert(Severity.MINOR):
            return locale.say("Official warnings for {place}, of every level", place=where)
        case WarningAlert(lowest):
            return locale.say(
                "Official warnings for {place}, from {level} up",
                place=where,
                level=level_name(lowest, locale),
            )
        case Alert(hazard, threshold, hours, weekdays, chosen, total):
            condition = (
                _CONDITIONS[hazard] if threshold is not None else _ANY_AMOUNT.get(hazard, _CONDITIONS[hazard])
            )
            what = locale.say(
                _TOTALS[hazard] if total else condition,
                figure=_figure(hazard, total or threshold_of(rule), locale),
            )
            return line(
                locale.say("An alert for {place}: {condition}", place=where, condition=what),
                _days(weekdays, chosen, locale),
                f"{locale.hour(hours[0])}–{locale.hour(hours[1])}" if hours else None,
            )


def _days(weekdays: bool, chosen: tuple[int, ...], locale: Locale) -> str | None:
    if not chosen:
        return locale.say("on weekdays") if weekdays else None
    names = (locale.weekday(date.fromisocalendar(2001, 1, number)) for number in chosen)
    return locale.say("every {weekday}", weekday=locale.together(names))


def describe_timing(rule: Rule, place: Place, now: datetime, locale: Locale) -> str:
    """When to expect to hear of it."""
    quiet = locale.say(
        "Quiet from {start} to {end}, local time.",
        start=locale.hour(WAKING_HOURS.stop),
        end=locale.hour(WAKING_HOURS.start),
    )
    match rule:
        case Briefing():
            zone = ZoneInfo(place.zone)
            first = rule.next_after(now, zone).astimezone(zone)
            return locale.say("The first comes on {moment}, local time.", moment=_moment(first, locale))
        case Watch():
            lead = locale.say("I'll write when its rain, temperature or wind changes noticeably.")
        case WarningAlert(lowest):
            lead = locale.say("I'll write once for each warning, and again if its level rises.")
            night = locale.say("Severe ones come at any hour.")
            is_quiet = lowest.rank < Severity.SEVERE.rank
            limit = locale.say("I can be late or down, so don't rely on me alone.")
            return "\n".join((lead, locale.sentences(quiet if is_quiet else None, night), limit))
        case Alert(Hazard.STORM | Hazard.ICE):
            lead = locale.say("I'll write up to two hours ahead, or in the evening for the night.")
        case Alert(hazard) if NATURES[hazard].announced_until:
            lead = locale.say("I'll write the evening before, once for each spell.")
        case Alert():
            lead = locale.say("I'll write up to two hours ahead, once for each spell.")
    return lead if isinstance(rule, Alert) and rule.hours else f"{lead}\n{quiet}"


def describe_next(subscription: Subscription, locale: Locale) -> str:
    if isinstance(subscription.rule, WarningAlert):
        return locale.say("Checked about every five minutes")
    moment = _moment(subscription.due.astimezone(subscription.zone), locale)
    if isinstance(subscription.rule, Briefing):
        return locale.say("Next briefing: {moment}", moment=moment)
    return locale.say("Next check: {moment}", moment=moment)


def alert_card(
    alert: Alert, spell: Spell, place: Place, now: datetime, locale: Locale, credit: Credit | None = None
) -> Card:
    icon, warning = _THUNDER if spell.has_thunder else _WARNINGS[alert.hazard]
    if not spell.peak:
        warning = _WITHOUT_FIGURE.get(alert.hazard, warning)
    start, end = spell.start.astimezone(now.tzinfo), spell.end.astimezone(now.tzinfo)
    until = locale.clock(end) if end.date() == start.date() else _relative(end, now, locale)
    if spell.start <= now:
        when = locale.say("from now until {end}", end=until)
    else:
        when = locale.say("from {start} until {end}", start=_relative(start, now, locale), end=until)
    estimated = locale.say("The figure is my estimate: this source gives no gusts or snowfall.")
    if alert.hazard is Hazard.ICE:
        estimated = locale.say("This is my estimate, from rain or sleet at or below freezing.")
    made = card(
        locale.say(warning, when=when, figure=_figure(alert.hazard, spell.peak, locale)),
        f"{icon} {line(place_name(place, locale), locale.day(max(start, now).date()))}",
        [
            estimated if spell.is_estimate and (spell.peak or alert.hazard is Hazard.ICE) else None,
            locale.say("This comes from a forecast, and is not an official warning."),
        ],
        credit,
        locale,
    )
    return air_credited(made, locale) if alert.hazard is Hazard.AIR else made


def change_card(
    before: Outlook, after: Outlook, day: date, place: Place, locale: Locale, credit: Credit | None = None
) -> Card:
    def figures(outlook: Outlook) -> str:
        return line(
            units.temperature_range(outlook.low, outlook.high, locale),
            locale.say("{amount} of rain or snow", amount=units.rainfall(outlook.precipitation, locale))
            if outlook.precipitation
            else locale.say("no rain or snow"),
            None
            if outlook.gusts is None
            else locale.say("gusts up to {speed}", speed=units.wind_speed(outlook.gusts, locale)),
        )

    what = locale.listing(locale.say(_CHANGES[change]) for change in changes(before, after))
    return card(
        locale.say(
            "The forecast for {weekday} has changed: {changes}.", weekday=locale.weekday(day), changes=what
        ),
        f"🔔 {line(place_name(place, locale), locale.day(day))}",
        [
            locale.say("Latest: {figures}", figures=figures(after)),
            locale.say("Before: {figures}", figures=figures(before)),
        ],
        credit,
        locale,
    )


def _figure(hazard: Hazard, reading: float, locale: Locale) -> str:
    match hazard:
        case Hazard.RAIN | Hazard.ICE:
            return units.rainfall(reading, locale)
        case Hazard.SNOW:
            return units.snowfall(reading, locale)
        case Hazard.FROST | Hazard.HEAT:
            return units.temperature(reading, locale)
        case Hazard.WIND | Hazard.STORM:
            return units.wind_speed(reading, locale)
        case Hazard.AIR:
            return str(units.whole(reading))


def _moment(moment: datetime, locale: Locale) -> str:
    return f"{locale.day(moment)} {locale.clock(moment)}"


def _relative(moment: datetime, now: datetime, locale: Locale) -> str:
    if moment.date() == now.date():
        return locale.clock(moment)
    if moment.date() == now.date() + DAY:
        return locale.say("{clock_time} tomorrow", clock_time=locale.clock(moment))
    return f"{locale.short_weekday(moment)} {locale.clock(moment)}"
