"""Whether an inquiry is about the weather or the time, carries on the last question, or is only talk."""

from enum import StrEnum, auto

from agent.domain.question import Question
from agent.reading.clauses import MOST_STRAYS, Inquiry
from agent.reading.evidence import Evidence, weigh
from agent.reading.lexicon import Tag
from agent.reading.mentions import MentionKind, MentionRole
from agent.reading.roles import Listing, Selection
from agent.reading.time_subject import weigh_time
from agent.reading.tokens import CITY
from agent.reading.weather_subject import weigh_weather

_TIME_WITHOUT_A_SIGN = -2  # log-odds; the least for which it is worth ranking


class Subject(StrEnum):
    WEATHER = auto()
    TIME = auto()
    FOLLOW_UP = auto()


def weigh_subjects(
    inquiry: Inquiry,
    listings: list[Listing],
    selection: Selection,
    previous: Question | None,
    awaiting_place: bool,
) -> dict[Subject, Evidence]:
    subjects = {Subject.WEATHER: weigh_weather(inquiry, listings, selection, previous)}
    whole = inquiry.whole
    has_clock = any(one.when and one.when.has_clock for one in whole.times)
    is_of_weather = inquiry.core.weather_cues and inquiry.asking
    if (whole.time_cues and not (is_of_weather and inquiry.is_plain)) or (
        not is_of_weather and (has_clock or whole.asks or whole.is_terse)
    ):
        of_time = weigh_time(inquiry, previous)
        if whole.time_cues or has_clock or of_time.score > _TIME_WITHOUT_A_SIGN:
            subjects[Subject.TIME] = of_time
    clock = subjects.get(Subject.TIME)
    is_of_the_clock = clock and clock.score > 0 and (inquiry.core.time_cues or "conversion" in clock.weights)
    if previous and not is_of_the_clock and not is_of_weather:
        subjects[Subject.FOLLOW_UP] = _follow_up(inquiry, listings, selection, previous, awaiting_place)
    return subjects


def _follow_up(
    inquiry: Inquiry, listings: list[Listing], selection: Selection, previous: Question, awaiting_place: bool
) -> Evidence:
    core, whole = inquiry.core, inquiry.whole
    chosen = selection.mentions
    clauses = [listing.clause for listing in (*selection.places, *selection.times)]
    is_named = any(one.is_named for one in chosen)
    has_units = any("units" in (word.value or ()) for word in whole.words)
    is_denial = any(one.role is MentionRole.RULED_OUT for one in listings)
    is_introduced = any(
        whole.row.before(one.first).has(Tag.AT, Tag.TOWARDS) for one in chosen if one.population
    )
    is_marked = whole.has(Tag.REPAIR, Tag.THE_ONE) or is_denial
    return weigh(
        "follow_up",
        nothing_new=not (
            has_units
            or any(one.kind is not MentionKind.THERE or one.pick is not None for one in chosen)
            or (is_denial and len(previous.places) > 1)
        ),
        terse=any(clause.is_terse for clause in clauses) or whole.is_terse,
        short=not whole.is_terse and len(whole.words) <= 3,
        linked=any(
            clause.has(Tag.THEN)
            or (
                clause.has(Tag.FOLLOW)
                and (clause.is_terse or clause is inquiry.clauses[0] or not clause.has(Tag.SELF))
            )
            for clause in clauses
        ),
        repair=whole.has(Tag.REPAIR, Tag.THE_ONE),
        denial=is_denial,
        asks=bool(inquiry.asking),
        how_is=core.has(Tag.HOW_IS, Tag.TELL, Tag.COMPARE),
        place_and_day=is_named and any(one.is_time for one in chosen),
        introduced=is_introduced,
        awaited=awaiting_place and is_named,
        guessed_place=any(
            one.kind is MentionKind.PLACE and (one.population or 0) < CITY / 10 for one in chosen
        ),
        unknown_word=not is_introduced
        and any(
            one.kind is MentionKind.PLACE and one.chance < 0.85 and (one.population or 0) < CITY / 20
            for one in chosen
        ),
        strays=0 if is_marked else min(core.strays, MOST_STRAYS),
        veto=min(core.count(Tag.VETO), 2),
        remark=not inquiry.asking
        and not is_marked
        and not is_introduced
        and any(w.has(Tag.REMARK) and not w.has(Tag.STOP) for w in whole.words),
        parting=not inquiry.asking
        and not is_marked
        and whole.has(Tag.THANKS, Tag.FAREWELL)
        and not (whole.is_terse and whole.times),
        town=any(one.kind is MentionKind.PLACE and one.population and one.chance > 0.8 for one in chosen),
        day=any(one.when and one.when.has_day and not one.when.is_present for one in chosen)
        and not whole.has(Tag.FAREWELL, Tag.THANKS)
        and (bool(inquiry.asking) or not whole.has(Tag.SELF)),
        only_home=bool(chosen)
        and not any(clause.is_terse or clause.has(Tag.FOLLOW) for clause in clauses)
        and all(one.kind is MentionKind.HERE for one in chosen),
        statement=not inquiry.asking
        and not is_marked
        and not is_introduced
        and not whole.is_terse
        and whole.has(Tag.COPULA, Tag.ASKS_FIRST),
        units=has_units and whole.is_terse,
        settles=not inquiry.asking
        and whole.has(Tag.THANKS, Tag.COURTESY)
        and not is_marked
        and all(one.when and previous.when and one.when.words in previous.when.words for one in chosen),
        asks_when=core.has(Tag.WHEN),
        cue=any(word.has(Tag.STRONG) or not is_marked for word in whole.time_cues),
    )
