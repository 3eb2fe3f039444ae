"""What is said around a reading that is not sure, and to a greeting."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from agent.asker import Asker
from agent.chat import Reply
from agent.domain.errors import UnreadablePeriod
from agent.domain.question import OWN_CLOCK, Intent, Question, Target
from agent.domain.resolving import period_of
from agent.domain.response import Offer, Offers, Response, Role, aside
from agent.languages.locale import Locale, translatable
from agent.reading.lexicon import Tag
from agent.reading.reading import SURE, Reading

TOOK_AS = translatable("I took this as: {reading}.")
LEFT_OUT = translatable("I left out “{words}”, which I can't help with.")
DAYS_DISAGREE = translatable("{date} is a {weekday}, so I went by the date.")
_PLEASANTRIES = {
    Tag.GREETING: translatable("Hello! Ask me about the weather or the time, anywhere."),
    Tag.THANKS: translatable("You're welcome!"),
    Tag.FAREWELL: translatable("Bye for now!"),
    Tag.COURTESY: translatable("I'm here whenever you need the weather or the time."),
    Tag.ABILITIES: translatable(
        "I'm Qingyu. I tell the weather and the time anywhere, and can send a daily briefing "
        "or warn you of rain. Try “do I need a coat tomorrow?”, or /help."
    ),
}
_LONGEST_LABEL = 60
_EITHER_HALF = range(5, 12)  # hours that people are out at, in the morning and in the evening


def pleasantry(kind: Tag, locale: Locale) -> Response:
    return aside(locale.say(_PLEASANTRIES[kind]))


def which_reading(reading: Reading, asker: Asker, now: datetime) -> Response:
    """For two readings of which neither is likely enough to answer."""
    offers = [_offer(one, asker, now, Role.CHOICE) for one in (reading.questions, reading.runner_up)]
    return aside(asker.locale.say("Which do you mean?"), tuple((offer,) for offer in offers))


def guess_remark(questions: Sequence[Question], asker: Asker, now: datetime) -> Response:
    """For what a model, or a loose reading, took a message to ask."""
    return Response(Reply(asker.locale.say(TOOK_AS, reading=_described(questions, asker, now))))


def remark_on(reading: Reading, asker: Asker, now: datetime) -> Response | None:
    """A guess is labelled, with the other reading one press away. A part that was left out is named."""
    locale, notes, others = asker.locale, [], []
    respelt = [
        one
        for one, _ in reading.roles
        if one.is_respelt and any(one.name in q.places for q in reading.questions)
    ]
    if reading.confidence < SURE or respelt:
        notes.append(locale.say(TOOK_AS, reading=(taken := _described(reading.questions, asker, now))))
        as_typed = tuple(
            one.meaning(respelt[0].name or "", respelt[0].typed) for one in reading.questions if respelt
        )
        reads_the_same = _described(reading.runner_up, asker, now) == taken
        others.append(as_typed or (() if reads_the_same else reading.runner_up))
    for note, by_weekday in _disagreements(reading.questions, asker, now):
        notes.append(note)
        others.append((by_weekday,))
    if reading.unread:
        notes.append(locale.say(LEFT_OUT, words=reading.unread))
    offers: Offers = tuple((_offer(other, asker, now, Role.NONE),) for other in others if other)
    offers += _other_half_of_the_day(reading.questions, asker, now)
    return Response(Reply("\n".join(notes)), offers) if notes or offers else None


def _other_half_of_the_day(questions: Sequence[Question], asker: Asker, now: datetime) -> Offers:
    """ "Saturday at 8" says neither morning nor evening."""
    (question, *more), when = questions, questions[0].when
    is_one_time = not more and len(question.targets) == 1 and question.intent is Intent.WEATHER
    if not (is_one_time and when and when.has_day and not when.is_present):
        return ()
    if any(one.clock or one.part or one.has_amount or one.hour not in _EITHER_HALF for one in when.phrases):
        return ()
    with suppress(UnreadablePeriod):
        half = "pm" if period_of(when, now).start.hour < 12 else "am"
        other = replace(when, phrases=tuple(replace(one, clock=half) for one in when.phrases))
        label = asker.locale.say("I meant {time}", time=asker.locale.clock(period_of(other, now).start))
        target = replace(question.targets[0], when=other)
        return ((Offer(label, (replace(question, targets=(target,)),), personal=target.place is None),),)
    return ()


def _offer(questions: tuple[Question, ...], asker: Asker, now: datetime, role: Role) -> Offer:
    is_about_home = any(target.place is None for question in questions for target in question.targets)
    return Offer(
        _described(questions, asker, now)[:_LONGEST_LABEL], questions, role=role, personal=is_about_home
    )


def _described(questions: Sequence[Question], asker: Asker, now: datetime) -> str:
    locale = asker.locale
    own = locale.name(asker.home.name) if asker.home else locale.say("your home")

    def place(name: str | None) -> str:
        if name is None or name == OWN_CLOCK:
            return own
        return locale.say("the same place") if name[:1] == "#" else name.title() if name.islower() else name

    def leg(question: Question, target: Target) -> str:
        if question.origin and target.when:
            said = {"time": target.when.words, "origin": place(question.origin), "place": place(target.place)}
            return locale.say("{time} in {origin}, for {place}", **said)
        if question.intent is Intent.TIME:
            return locale.say("the time in {place}", place=place(target.place))
        where = (
            locale.say("Everyone's weather") if question.intent is Intent.EVERYONE else place(target.place)
        )
        return f"{where} · {_days(target, asker, now)}"

    return locale.listing(dict.fromkeys(leg(one, target) for one in questions for target in one.targets))


def _days(target: Target, asker: Asker, now: datetime) -> str:
    """In the person's words if they name the day by themselves, since the place's zone is not yet known."""
    locale, when = asker.locale, target.when
    if when is None:
        return locale.say("now")
    if when.words and not any(phrase.shift or phrase.tense for phrase in when.phrases):
        return when.words
    try:
        period = period_of(when, asker.home.local(now) if asker.home else now)
    except UnreadablePeriod:
        return when.words
    ends = (period.start.date(), max(period.start, period.end - timedelta(hours=7)).date())
    return " – ".join(map(locale.day, dict.fromkeys(ends)))


def _disagreements(
    questions: Sequence[Question], asker: Asker, now: datetime
) -> Iterator[tuple[str, Question]]:
    """Of a weekday with a date, as in "Friday 16 January" when that is a Saturday."""
    locale = asker.locale
    for question, target in ((one, target) for one in questions for target in one.targets):
        when = target.when
        if when and len(when.phrases) == 1 and (said := when.phrases[0]).weekday and said.day:
            with suppress(UnreadablePeriod):
                day = period_of(when, asker.home.local(now) if asker.home else now).start.date()
                if shift := (said.weekday - day.isoweekday() + 3) % 7 - 3:
                    other = replace(when, phrases=(replace(said, weekday=None, shift=shift),))
                    note = locale.say(
                        DAYS_DISAGREE, date=locale.day(day, "date"), weekday=locale.weekday(day)
                    )
                    yield note, replace(question, targets=(replace(target, when=other),))
