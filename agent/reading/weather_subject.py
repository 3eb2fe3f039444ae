"""What speaks for and against an inquiry being about the weather."""

from itertools import pairwise

from agent.domain.question import Focus, Intent, Question
from agent.reading.clauses import MOST_STRAYS, Excerpt, Inquiry
from agent.reading.evidence import Evidence, weigh
from agent.reading.lexicon import Tag
from agent.reading.mentions import MentionKind, MentionRole
from agent.reading.roles import Listing, Selection
from agent.reading.tokens import CITY, PERSONS, Token

_GEAR = {Focus.UMBRELLA, Focus.COAT, Focus.SUNSCREEN, Focus.LAUNDRY}


def weigh_weather(
    inquiry: Inquiry, listings: list[Listing], selection: Selection, previous: Question | None
) -> Evidence:
    core, whole = inquiry.core, inquiry.whole
    cues = [cue for cue in core.weather_cues if not _is_fragment(core, cue)]
    told = [cue for cue in whole.weather_cues if cue not in core.weather_cues]
    is_strong, asks = any(cue.has(Tag.STRONG) for cue in cues), bool(inquiry.asking)
    whens = [one.when for one in selection.mentions if one.when and one.when.phrases]
    is_ahead = any(
        when.has_day and not (when.is_present or when.looks_back or when.phrases[0].amount_seconds)
        for when in whens
    )
    places = [one for one in selection.mentions if not one.is_time]
    is_located = any(one.population and not one.is_zone for one in places)
    is_gear = not _GEAR.isdisjoint(core.focuses(Intent.WEATHER))
    follows = previous is not None and previous.intent is not Intent.TIME
    is_decision = core.has(Tag.FEASIBLE, Tag.SUITS) or (core.has(Tag.NEED) and core.has(Tag.WHETHER))
    is_terse = (core.is_terse and bool(core.mentions or cues)) or (
        not asks and any(one.clause.is_terse for one in selection.times)
    )
    is_correction = any(one.role is MentionRole.RULED_OUT for one in listings) and whole.strays <= 1
    is_cueless = not (cues or whole.time_cues or any(when.has_clock for when in whens))
    is_keywords = (
        (core.has(Tag.TOPIC) or (is_strong and bool(whens)))
        and len(core.words) <= 5
        and core.strays <= 2
        and not core.has(Tag.REMARK, Tag.IT_IS, Tag.SELF, Tag.YOU)
    )
    is_told = not asks and not is_terse and not is_keywords
    return weigh(
        "weather",
        strong_cue=is_strong,
        weak_cue=bool(cues) and not is_strong,
        topic=core.has(Tag.TOPIC) and not is_strong,
        cue_in_story=bool(told) and not is_strong,
        asks=asks,
        terse=is_terse,
        bare_city=all(one.population for one in whole.places if one.is_named)
        and whole.is_terse
        and is_cueless
        and any(
            one.kind is MentionKind.PLACE and (one.population or 0) >= CITY and not one.is_zone
            for one in places
        ),
        bare_day=is_ahead
        and is_cueless
        and not whole.has(Tag.WHEN, Tag.WHICH_DAY, Tag.ASKS_FIRST)
        and (
            is_correction
            or (whole.is_terse and not whole.has(Tag.FOLLOW) and any(map(str.isalpha, whole.typed)))
        ),
        day_ahead=is_ahead,
        other_time=bool(whens) and not is_ahead,
        located=is_located,
        pointing=not is_located and any(one.kind in (MentionKind.HERE, MentionKind.THERE) for one in places),
        itinerary=len(selection.places) > 1 and len(selection.times) > 1,
        journey=is_ahead
        and len(inquiry.clauses) > 1
        and any(one.role is MentionRole.DESTINATION for one in selection.places),
        weathers_it=bool(cues) and core.has(Tag.IS_IT, Tag.AMBIENT),
        yes_or_no=bool(cues) and not is_strong and core.has(Tag.WHETHER, Tag.WHEN, Tag.WHICH_DAY),
        advice=is_gear and core.has(Tag.NEED, Tag.OR),
        idle_gear=is_gear and not is_strong and not core.has(Tag.NEED, Tag.OR, Tag.FEASIBLE) and not is_terse,
        decision=is_decision
        and not is_strong
        and (bool(whens) or core.has(Tag.WHEN, Tag.WHICH_DAY) or follows),
        how_is=core.has(Tag.HOW_IS)
        and not cues
        and bool(any(when.has_day for when in whens) or follows or (is_located and whole.has(Tag.USUALLY))),
        usual=core.has(Tag.USUALLY) and is_located and not is_strong,
        which_day=not cues and core.has(Tag.OR) and any(len(one.mentions) > 1 for one in selection.times),
        outing=whole.has(Tag.OUTING) and not is_strong and asks,
        follows_weather=follows,
        veto=min(core.count(Tag.VETO), 2),
        veto_in_story=whole.count(Tag.VETO) > core.count(Tag.VETO) and not is_strong,
        aside=core.has(Tag.ASIDE),
        about_you=core.has(Tag.YOU) and not core.has(Tag.TELL, Tag.TOPIC) and not is_strong,
        strays=min(core.strays, 2 if is_ahead else MOST_STRAYS),
        place_and_day=not cues
        and is_located
        and bool(whens)
        and (asks or len(inquiry.clauses) > 1 or len(whole.words) < 5)
        and not any(when.has_clock for when in whens),
        unknown_verb=not (whens and (is_located or cues))
        and len(inquiry.clauses) == 1
        and bool(core.words)
        and (core.words[0].is_name or core.words[0].has(Tag.ASIDE))
        and not core.words[0].is_unspaced
        and not core.has(Tag.IS_IT, Tag.WHETHER),
        told=is_told,
        told_of_the_present=is_told and not is_ahead,
        remark=not asks
        and not is_correction
        and not is_ahead
        and core.has(Tag.REMARK, Tag.IT_IS)
        and not (is_terse and core.has(Tag.TOPIC)),
        hearsay=is_told and not is_ahead and core.has(Tag.HEARSAY),
        pleasantry=all(word.has(Tag.COURTESY, Tag.STOP, Tag.MARK) for word in whole.words) and bool(cues),
        for_someone_else=core.has(Tag.TELL) and any(_is_recipient(core, at) for at in core.indexes),
        asks_the_time=bool(core.time_cues) and not cues and not is_decision,
        two_clocks=bool(core.time_cues)
        and not whole.weather_cues
        and len(whole.places) > 1
        and any(when.has_clock for when in whens),
        plainly_asked=is_strong
        and core.has(Tag.WHETHER, Tag.IS_IT)
        and core.has(Tag.FUTURE)
        and bool(whens)
        and core.has(Tag.VETO),
        story=asks and is_ahead and len(inquiry.clauses) > 1 and not cues and not core.has(Tag.YOU),
        unknown_weather=not cues and bool(whens) and core.has(Tag.IS_IT) and core.has(Tag.FUTURE),
        about_the_day=not cues
        and is_ahead
        and core.has(Tag.WHETHER)
        and core.strays <= 1.5
        and not core.has(*PERSONS)
        and not is_decision,
        other_subject=core.has(Tag.ASIDE) and not cues and not is_decision and not is_terse,
        other_order=not (is_ahead and is_located and not core.has(Tag.TOPIC))
        and any(
            clause.row[clause.indexes[0]].has(Tag.VETO)
            or (clause.has(Tag.VETO) and clause.has(Tag.TELL, Tag.ASK))
            for clause in inquiry.clauses
            if clause not in inquiry.asking and clause.indexes[0] < core.indexes[0]
        ),
        cue_in_place=bool(cues) and not is_strong and is_located and (is_terse or asks),
        cue_on_a_day=bool(cues) and not is_strong and is_ahead and asks,
        timetable=not cues and not is_ahead and any(when.has_clock for when in whens) and not is_decision,
        about_a_thing=core.has(Tag.ASIDE) and bool(cues) and not (whens or places),
        no_sign_of_weather=not (
            cues or told or follows or is_terse or whole.has(Tag.HOW_IS, Tag.OUTING, Tag.IS_IT)
        )
        and len(inquiry.clauses) == 1,
        title=_quotes_a_title(core),
        general_knowledge=core.has(Tag.USUALLY) and not (whens or places or follows),
    )


def _is_recipient(excerpt: Excerpt, index: int) -> bool:
    """As in "send it to my boss" and "tell Sam"."""
    row = excerpt.row
    is_person = row[index].has(Tag.KIN, Tag.OTHER) or (
        row.is_capitalised(index) and row[index] in excerpt.words and row[index].is_name
    )
    opener = row.before(index, Tag.SELF)
    return (
        is_person
        and not row[index + 1].has(Tag.POSSESSIVE)
        and (
            opener.has(Tag.TO)
            or (opener.has(Tag.TELL) and row[index - 1] is opener and " " not in opener.typed)
        )
    )


def _is_fragment(excerpt: Excerpt, cue: Token) -> bool:
    """One character among unknown ones is a piece of some other word."""
    if len(cue.typed) > 1 or not cue.is_unspaced:
        return False
    strays = [word for word in excerpt.words if word.is_name]
    is_questioned = excerpt.has(Tag.WHETHER, Tag.ASKS_LAST)
    return any(cue.end == stray.start or (cue.start == stray.end and not is_questioned) for stray in strays)


def _quotes_a_title(excerpt: Excerpt) -> bool:
    """As in "find Stormy Weather"."""
    row = excerpt.row
    if not row.capitals_count or row.lexicon.capitalises_nouns:
        return False
    return any(
        word.cue
        and word.typed.istitle()
        and not word.has(Tag.TOPIC)
        and before.typed.isalpha()
        and before.end + 1 == word.start
        for before, word in pairwise(excerpt.words)
    )
