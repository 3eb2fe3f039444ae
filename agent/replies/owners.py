"""What owners read about the bot's own state."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from babel.dates import format_timedelta

from agent.domain.health import SourceHealth
from agent.domain.status import Check
from agent.languages.locale import Locale, translatable

MODEL, QUOTA, BACKLOG, DISK = (
    translatable("Model"),
    translatable("Quota"),
    translatable("Backlog"),
    translatable("Disk"),
)
NO_MODEL = translatable("none is in use")
QUOTA_USED = translatable("{spent} of {limit} weather calls used today")
QUOTA_CURE = translatable(
    "Alerts and briefings get nothing new from Open-Meteo until midnight UTC. "
    "With a paid key or your own server, raise QINGYU_WEATHER_QUOTA."
)
WAITING = translatable("{count} waiting")
BACKLOG_CURE = translatable("Replies are not getting out. Read the log, and run `qingyu doctor`.")
DISK_FREE = translatable("{gigabytes} GB free")
DISK_CURE = translatable("Free some space where QINGYU_STATE_DIR is.")
PLATFORM_CURE = translatable("Check the network and QINGYU_PROXY, and that no other program uses the token.")


def word_status(checks: Sequence[Check], late: Sequence[Check], now: datetime, locale: Locale) -> str:
    """The text of /status, with faults first."""
    found = [
        (check, _slow(health) if check in late and not position else health)
        for check in checks
        for position, health in enumerate(check.read())
    ]
    failing = [_name(health, locale) for _, health in found if health.is_failing]
    headline = (
        locale.say("Needs attention: {things}", things=locale.listing(failing))
        if failing
        else locale.say("No faults.")
    )
    found.sort(key=lambda pair: not pair[1].is_failing)
    return "\n".join((headline, *(_state(*pair, now, locale) for pair in found)))


def word_outage(check: Check, health: SourceHealth, lasted: timedelta, locale: Locale) -> str:
    name, span = _name(health, locale), _span(lasted, locale)
    lines = (
        locale.say("⚠️ {name} has been failing for {span}.", name=name, span=span),
        _summary(check, locale),
        *_cure_and_fault(health, locale),
        locale.say("I'll tell you when it is back. /status shows the rest."),
    )
    return "\n".join(filter(None, lines))


def word_recovery(health: SourceHealth, locale: Locale) -> str:
    return locale.say("✅ {name} is working again.", name=_name(health, locale))


def word_admission_by_setup(is_owner: bool, locale: Locale) -> str:
    if is_owner:
        return locale.say("You are this bot's owner. Once it runs, /invite lets your family in.")
    return locale.say("You are admitted. I'll answer as soon as I am started.")


def _slow(health: SourceHealth) -> SourceHealth:
    cure = translatable("It has not answered yet, and may be busy or starting. Ask again in a minute.")
    return health if health.is_failing else replace(health, is_failing=True, fault="", cure=cure)


def _state(check: Check, health: SourceHealth, now: datetime, locale: Locale) -> str:
    summary = _summary(check, locale)
    if health.is_failing:
        mark, state = "❌", summary or locale.say("failing")
    elif health.last_success is None:
        mark, state = "▫️", summary or locale.say("not asked since the start")
    elif summary or now - health.last_success < timedelta(minutes=1):
        mark, state = "✅", summary or locale.say("working")
    else:
        mark, state = "✅", locale.say("answered {span} ago", span=_span(now - health.last_success, locale))
    line = locale.say("{mark} {name}: {state}", mark=mark, name=_name(health, locale), state=state)
    return "\n".join((line, *(_cure_and_fault(health, locale) if health.is_failing else ())))


def _summary(check: Check, locale: Locale) -> str:
    return check.summary and locale.say(check.summary, **check.figures())


def _cure_and_fault(health: SourceHealth, locale: Locale) -> list[str]:
    """The cure in the reader's language, then the cause as the log has it."""
    cure = health.cure and locale.say(health.cure, **health.cure_fields)
    return list(filter(None, (cure, health.fault)))


def _name(health: SourceHealth, locale: Locale) -> str:
    """Its translation, if it has one. It may be foreign text, so its braces are escaped."""
    return locale.say(health.name.replace("{", "{{").replace("}", "}}"))


def _span(span: timedelta, locale: Locale) -> str:
    return format_timedelta(span, granularity="minute", threshold=2, locale=locale.formats["cldr"])
