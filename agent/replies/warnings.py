"""Official warnings in words. The issuer's own are passed on as they came, and never tidied."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto
from functools import lru_cache

from babel.core import get_global

from agent.chat import Card, Link
from agent.domain.place import HIDDEN_HOME, Place
from agent.domain.warnings import (
    Coverage,
    OfficialWarning,
    Severity,
    WarningColour,
    WarningReport,
    WarningText,
)
from agent.domain.weather.forecast import Credit
from agent.languages import SOURCE_LANGUAGE
from agent.languages.locale import Locale, Units, translatable

MOST_LISTED = 8
_MOST_ON_A_FORECAST = 3
_ROOM_FOR_TEXTS = 3000  # characters; beyond it, several warnings get a button each
_LONGEST_NAME = 120

_GRADES = {
    Severity.MINOR: translatable("Minor"),
    Severity.MODERATE: translatable("Moderate"),
    Severity.SEVERE: translatable("Severe"),
    Severity.EXTREME: translatable("Extreme"),
    WarningColour.BLUE: translatable("blue"),
    WarningColour.YELLOW: translatable("yellow"),
    WarningColour.ORANGE: translatable("orange"),
    WarningColour.RED: translatable("red"),
}
_ICONS: dict[object, str] = dict(zip(WarningColour, "🔵🟡🟠🔴", strict=True))
_UNKNOWN = {
    Coverage.FAILED: translatable("I could not check official warnings, so some may be in force."),
    Coverage.NOT_COVERED: translatable(
        "I cannot check official warnings here: none of my sources covers this place."
    ),
    Coverage.SWITCHED_OFF: translatable("I cannot check official warnings: this bot has them switched off."),
}


class WarningMention(Enum):
    """When a forecast's card speaks of official warnings."""

    IN_FORCE = auto()  # or when the check failed
    FAILURE = auto()  # also when its answer has not come yet
    ALWAYS = auto()  # also that none are listed, or that the place is not covered


def report_cards(report: WarningReport, locale: Locale) -> list[Card]:
    """What is known, and a card for each warning."""
    listed, is_whole = report.warnings[:MOST_LISTED], shows_texts(report, locale)
    title = _joined(locale.place(report.place), locale.day(report.now))
    if chosen := [warning for warning in report.warnings if warning.event_key == report.chosen]:
        return [
            replace(_warning_card(one, report, locale, True), title=title) for one in chosen[:MOST_LISTED]
        ]
    if not listed:
        return [
            _card(
                locale.tidy(state_of(report, locale)), title, _caveats(report, locale), report.credits, locale
            )
        ]
    cards = [_warning_card(warning, report, locale, is_whole) for warning in listed]
    lines = filter(None, [_more(len(report.warnings) - len(listed), locale)])
    lead = Card(locale.tidy(state_of(report, locale)), title, (*lines, *_caveats(report, locale)))
    return [lead, *cards]


def shows_texts(report: WarningReport, locale: Locale) -> bool:
    """Whether the warnings' texts may be shown. They name an area, which gives away a private place."""
    texts = [text_for(warning, locale) for warning in report.warnings]
    length = sum(len(text.description) + len(text.instruction) for text in texts)
    return not is_private(report) and (len(texts) == 1 or length <= _ROOM_FOR_TEXTS)


def is_private(report: WarningReport) -> bool:
    return report.place.reference == HIDDEN_HOME


def notice_card(
    warning: OfficialWarning, has_risen: bool, place: Place, now: datetime, locale: Locale
) -> Card:
    """The card that tells a subscriber of a new or raised warning."""
    card = _warning_card(warning, WarningReport(place, now, Coverage.CHECKED), locale, is_whole=True)
    name = _name(warning, locale)
    if has_risen:
        headline = locale.say("Official warning raised: {warning}", warning=name)
    else:
        headline = locale.say("Official warning: {warning}", warning=name)
    title = _joined(locale.place(place), locale.day(now))
    return replace(card, headline=f"{_icon(warning)} {headline}", title=title)


def with_warnings(
    card: Card, reports: Sequence[WarningReport], locale: Locale, mention: WarningMention, any_leads: bool
) -> Card:
    """A forecast's card with a line for each warning at its places. Severe ones always go first."""
    lines = []
    for report in reports:
        where = locale.name(report.place.name)
        lines += [
            locale.say("{label}: {readings}", label=where, readings=text) if len(reports) > 1 else text
            for text in _lines(report, locale, mention)
        ]
    if not lines:
        return card
    shown = [warning for report in reports for warning in report.warnings[:_MOST_ON_A_FORECAST]]
    if any(any_leads or warning.is_severe for warning in shown):
        card = replace(card, headline="\n".join((*lines, card.headline)))
    else:
        card = replace(card, lines=(*lines, *card.lines))
    credits = [credit for warning in shown for credit in warning.credits]
    credits += [credit for report in reports for credit in report.credits if mention is WarningMention.ALWAYS]
    credited = _card("", "", (), credits, locale)
    return replace(card, credit=_joined(card.credit, credited.credit), links=(*card.links, *credited.links))


def _lines(report: WarningReport, locale: Locale, mention: WarningMention) -> list[str]:
    has_failed = report.coverage is Coverage.FAILED
    if shown := report.warnings[:_MOST_ON_A_FORECAST]:
        more = _more(len(report.warnings) - len(shown), locale)
        rest = filter(None, (more, _incomplete(report, locale) if has_failed else None))
        return [*(_one_line(warning, report, locale) for warning in shown), *rest]
    is_worth_telling = has_failed and (mention is WarningMention.FAILURE or not report.is_awaited)
    if mention is WarningMention.ALWAYS or is_worth_telling:
        return [locale.sentences(state_of(report, locale), _may_miss(report, locale))]
    return []


def text_for(warning: OfficialWarning, locale: Locale) -> WarningText:
    """The warning's text in the reader's language and script, else their language, else English, else any."""
    wanted = _language_and_script(locale.language)

    def fit(text: WarningText) -> tuple[bool, ...]:
        language, script = _language_and_script(text.language)
        return (language, script) == wanted, language == wanted[0], language == SOURCE_LANGUAGE

    return max(warning.texts, key=fit)


def level_name(level: Severity, locale: Locale) -> str:
    colour = next(colour for colour in WarningColour if colour.level is level)
    return locale.say("{level} ({colour})", level=_grade(level, locale), colour=_grade(colour, locale))


def state_of(report: WarningReport, locale: Locale) -> str:
    if count := len(report.warnings):
        return locale.say_counted(
            "{count} official warning is in force.", "{count} official warnings are in force.", count
        )
    if report.coverage is Coverage.CHECKED:
        return locale.say("No official warnings are listed.")
    return locale.say(_UNKNOWN[report.coverage])


def _caveats(report: WarningReport, locale: Locale) -> list[str]:
    found: list[str | None] = []
    if report.coverage is Coverage.CHECKED and report.checked:
        found += [locale.say("Checked at {time}.", time=locale.clock(report.place.local(report.checked)))]
        found += [] if report.warnings else [_may_miss(report, locale)]
    elif report.warnings:
        found += [_incomplete(report, locale)]
    if area := report.place.stands_for:
        city = locale.name(report.place.name)
        found += [
            locale.say("This is for {city} alone, not all of {area}.", city=city, area=locale.name(area))
        ]
    if report.warnings and is_private(report):
        found += [locale.say("The texts name the area, so ask me for them in a direct message.")]
    if report.coverage is Coverage.CHECKED:
        found += [locale.say("I do not replace official channels.")]
    else:
        found += [locale.say("Please look at the national weather service's own site or app.")]
    return [locale.tidy(text) for text in found if text]


def _may_miss(report: WarningReport, locale: Locale) -> str | None:
    is_doubtful = report.is_relayed and report.coverage is Coverage.CHECKED
    return locale.say("The list is second-hand and can miss one.") if is_doubtful else None


def _incomplete(report: WarningReport, locale: Locale) -> str:
    when = _moment(report.checked or report.now, report, locale)
    return locale.tidy(
        locale.say("I could not check fully: this is as of {time}, and there may be more.", time=when)
    )


def _more(count: int, locale: Locale) -> str | None:
    return (
        locale.say_counted("And {count} more warning.", "And {count} more warnings.", count)
        if count
        else None
    )


def _one_line(warning: OfficialWarning, report: WarningReport, locale: Locale) -> str:
    issuer = None if is_private(report) else _cut(text_for(warning, locale).issuer)
    if issuer and report.is_relayed:  # MeteoAlarm's terms and Chinese law ask for the time
        issuer = locale.say(
            "Issued by {issuer}, {time}", issuer=issuer, time=_moment(warning.issued, report, locale)
        )
    what = _joined(_name(warning, locale), _span(warning, report, locale), _height(warning, locale), issuer)
    return f"{_icon(warning)} {locale.say('Official warning: {warning}', warning=what)}"


def _warning_card(warning: OfficialWarning, report: WarningReport, locale: Locale, is_whole: bool) -> Card:
    text, issued = text_for(warning, locale), _moment(warning.issued, report, locale)
    lines = [_joined(locale.tidy(_span(warning, report, locale)), _height(warning, locale))]
    if not is_private(report):
        lines += [
            locale.say("Issued by {issuer}, {time}", issuer=text.issuer, time=issued),
            text.area and locale.say("Area: {area}", area=text.area),
            "" if text.headline in (text.event, text.description if is_whole else "") else text.headline,
        ]
    if is_whole:
        lines += [text.description, text.instruction]
    if text.is_machine_made and not is_private(report):
        lines += [
            locale.say("The issuer translates by machine, so names and levels in the text can be wrong.")
        ]
    headline = f"{_icon(warning)} {_name(warning, locale)}"
    card = _card("", "", (), warning.credits, locale)
    return replace(card, headline=headline, lines=tuple(filter(None, (*lines, warning.disclaimer))))


def _card(headline: str, title: str, lines: Sequence[str], credits: Iterable[Credit], locale: Locale) -> Card:
    links = tuple(Link(credit.name, credit.url) for credit in dict.fromkeys(credits))
    sources = locale.listing(link.label for link in links)
    credit = locale.say("Data Source: {sources}", sources=sources) if links else ""
    return Card(headline, title, tuple(lines), credit, links)


def _name(warning: OfficialWarning, locale: Locale) -> str:
    event = _cut(text_for(warning, locale).event)
    if warning.grade is None:
        return event
    return locale.say("{event} ({level})", event=event, level=_grade(warning.grade, locale))


def _grade(grade: Severity | WarningColour, locale: Locale) -> str:
    return locale.say(_GRADES[grade])


def _icon(warning: OfficialWarning) -> str:
    return _ICONS.get(warning.grade, "⚠️")


def _span(warning: OfficialWarning, report: WarningReport, locale: Locale) -> str:
    start = _moment(warning.starts, report, locale)
    if warning.ends is None:
        return locale.say("from {start}, no end given", start=start)
    end = _moment(warning.ends, report, locale)
    if warning.starts > report.now:
        return locale.say("from {start} to {end}", start=start, end=end)
    if warning.ends <= report.now:
        return locale.say("due to end at {end}, but still listed", end=end)
    return locale.say("valid until {end}", end=end)


def _height(warning: OfficialWarning, locale: Locale) -> str | None:
    if warning.above is None:
        return None
    height = (
        f"{warning.above / 0.3048:.0f} ft" if locale.units is Units.IMPERIAL else f"{warning.above:.0f} m"
    )
    return locale.say("only above {height}", height=height)


def _moment(moment: datetime, report: WarningReport, locale: Locale) -> str:
    """A local time with its day, as a message may be read much later."""
    local = report.place.local(moment)
    return f"{locale.day(local)} {locale.clock(local)}"


def _joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def _cut(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"


@lru_cache(256)
def _language_and_script(tag: str) -> tuple[str, str]:
    """Issuers give a region where the script is meant, in any case."""
    language, *rest = tag.replace("_", "-").lower().split("-")
    likely = get_global("likely_subtags")
    if rest and len(rest[0]) == len("Latn"):
        return language, rest[0]
    full = likely.get("_".join((language, *map(str.upper, rest[:1])))) or likely.get(language, "_")
    return language, full.split("_")[1].lower()
