"""Which of an inquiry's mentions it asks about. Whole choices are compared, so each has a chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from agent.reading.clauses import Excerpt, Inquiry
from agent.reading.evidence import Evidence, score_of, shares, weigh
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind, MentionRole
from agent.reading.role_evidence import place_evidence, time_evidence
from agent.reading.row import Row

_MOST_IN_DOUBT = 6  # lists of mentions; this bounds the choices at 64
_MOST_SELECTIONS = 8
_LEAST_CHANCE = 0.001
_LEAST_SCORE = -5.5  # log-odds; the ranker is left some say on any mention
_BEFORE_A_MENTION = (Tag.AT, Tag.FOR, Tag.BRIDGE, Tag.SELF, Tag.THE_ONE)
_LINKS = (Tag.AND, Tag.OR, Tag.THAN, Tag.THAN_AFTER, Tag.COMPARE)


@dataclass(frozen=True, eq=False)
class Listing:
    """Mentions of one kind that stand or fall together: "Saturday or Sunday"."""

    mentions: tuple[Mention, ...]
    clause: Excerpt
    role: MentionRole  # if it is not asked about, or what kind of asking it is
    evidence: Evidence
    score: float
    partners: tuple[Mention, ...] = ()  # the times of a place, or the places of a time

    @property
    def is_time(self) -> bool:
        return self.mentions[0].is_time

    @property
    def is_in_story(self) -> bool:
        return not {"asking", "terse"} & self.evidence.weights.keys()

    @property
    def ends_a_stay(self) -> bool:
        openings = (phrase for one in self.mentions if one.when for phrase in one.when.phrases[:1])
        return any(phrase.edge == "until" for phrase in openings)

    @property
    def has_day(self) -> bool:
        return any(
            one.when and (one.when.has_day or one.when.is_present or not one.when.phrases)
            for one in self.mentions
        )


@dataclass(frozen=True)
class Selection:
    """One way to take the mentions."""

    places: tuple[Listing, ...]
    times: tuple[Listing, ...]
    fit: Evidence
    chance: float

    @property
    def names_a_place(self) -> bool:
        return any(one.name for listing in self.places for one in listing.mentions)

    @property
    def mentions(self) -> list[Mention]:
        return [one for listing in (*self.places, *self.times) for one in listing.mentions]


def weigh_mentions(inquiry: Inquiry) -> list[Listing]:
    row = inquiry.whole.row
    groups = list(_groups(row, inquiry.whole.mentions))
    roles = [_role(inquiry, group, groups) for group in groups]
    listings = []
    for group, role in zip(groups, roles, strict=True):
        clause = inquiry.clause_of(group[0])
        others = [(other, its) for other, its in zip(groups, roles, strict=True) if other is not group]
        standing = [
            other for other, its in others if its is not MentionRole.RULED_OUT and other[0].chance > 0.5
        ]
        rivals = [other for other in standing if other[0].is_time == group[0].is_time]
        weigher = time_evidence if group[0].is_time else place_evidence
        evidence = weigher(inquiry, clause, group, role, rivals)
        score = max(score_of(evidence.chance * max(one.chance for one in group)), _LEAST_SCORE)
        beside = (
            other
            for other in standing
            if other not in rivals and other[0] in clause.mentions and other[0].kind is not MentionKind.THERE
        )
        nearest = min(beside, key=lambda other: _distance(other, group), default=())
        listings.append(Listing(group, clause, role, evidence, score, nearest))
    return listings


def selections(listings: Sequence[Listing]) -> list[Selection]:
    """Likeliest first."""
    by_doubt = sorted(listings, key=lambda one: (one.score <= _LEAST_SCORE, one.score))
    open_, settled = by_doubt[:_MOST_IN_DOUBT], by_doubt[_MOST_IN_DOUBT:]
    choices, scores = [], []
    for flags in product((True, False), repeat=len(open_)):
        picked = {
            *(one for one in settled if one.score > 0),
            *(one for one, flag in zip(open_, flags, strict=True) if flag),
        }
        places = tuple(one for one in listings if one in picked and not one.is_time)
        times = tuple(one for one in listings if one in picked and one.is_time)
        choices.append((places, times, fit := _fit(places, times)))
        scores.append(sum(one.score for one in picked) + fit.score)
    found = [Selection(*choice, chance) for choice, chance in zip(choices, shares(scores), strict=True)]
    found.sort(key=lambda selection: -selection.chance)
    # The legs of a journey are each unlikely beside the others, until all of them are taken.
    fullest = [
        one for one in found[_MOST_SELECTIONS:] if len(one.places) > 1 and len(one.places) == len(one.times)
    ]
    return [
        replace(one, chance=max(one.chance, _LEAST_CHANCE))
        for one in (*found[:_MOST_SELECTIONS], *fullest[:1])
    ]


def roles_in(listings: Sequence[Listing], selection: Selection) -> Iterator[tuple[Mention, MentionRole]]:
    for listing in listings:
        is_asked = listing in (*selection.places, *selection.times)
        is_excluded = listing.role in (MentionRole.RULED_OUT, MentionRole.ORIGIN)
        role = (
            listing.role
            if is_asked != is_excluded
            else MentionRole.ASKED
            if is_asked
            else MentionRole.BACKGROUND
        )
        yield from ((mention, role) for mention in listing.mentions)


def _groups(row: Row, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, ...]]:
    group: list[Mention] = []
    for mention in mentions:
        if group and not _is_listed(row, group, mention):
            yield tuple(group)
            group = []
        group.append(mention)
    if group:
        yield tuple(group)


def _is_listed(row: Row, group: Sequence[Mention], mention: Mention) -> bool:
    last = group[-1]
    between = row.tokens[last.last + 1 : mention.first]
    is_undated = any(one.when and not one.when.phrases for one in (last, mention))
    if is_undated or last.is_time != mention.is_time or min(last.chance, mention.chance) < 0.4:
        return False
    if not all(
        word.has(*_LINKS, Tag.PAUSE, Tag.ARTICLE, Tag.TOWARDS, *_BEFORE_A_MENTION) for word in between
    ):
        return False
    if any(word.has(*_LINKS) for word in between):
        return True
    is_bare = all(word.has(Tag.PAUSE, Tag.ARTICLE) for word in between) and last.kind is mention.kind
    is_bare = is_bare and not (last.when and last.when.phrases[0].now)
    # A comma also ends a clause: "rained on Sunday, Monday dry?"
    ends_list = row[mention.last + 1].has(Tag.AND, Tag.OR, Tag.PAUSE) or len(group) > 1
    is_run_on = not between and (not row.breaks_before(mention.first) or not mention.is_time)
    return is_bare and (ends_list or is_run_on) and not _is_denied(row, group)


def _is_denied(row: Row, group: Sequence[Mention]) -> bool:
    before, after = (
        row.before(group[0].first, *_BEFORE_A_MENTION),
        row.after(group[-1].last, Tag.BRIDGE, Tag.TOPIC),
    )
    return before.has(Tag.NOT) or after.has(Tag.NOT_AFTER)


def _role(inquiry: Inquiry, group: tuple[Mention, ...], groups: Sequence[tuple[Mention, ...]]) -> MentionRole:
    row, first, last = inquiry.whole.row, group[0].first, group[-1].last
    clause = inquiry.clause_of(group[0])
    rivals = [other for other in groups if other is not group and other[0].is_time == group[0].is_time]
    if _is_denied(row, group):
        return MentionRole.RULED_OUT
    if rivals and not (clause.weather_cues and clause.asks):
        # With something else to mean, a looser "not" will do: "it isn't coming Monday, it's Tuesday".
        near = (index for index in range(first - 4, first) if index in clause.indexes)
        denial = next((index for index in near if row[index].has(Tag.NOT)), None)
        if denial is not None and not any(denial < other[0].first < first for other in rivals):
            return MentionRole.RULED_OUT
    opener, closer = row.before(first, Tag.SELF), row[last + 1]
    if (
        group[0].is_time
        and opener.has(Tag.FROM)
        and closer.has(Tag.TO, Tag.REPAIR)
        and clause.has(Tag.REPAIR)
        and rivals
    ):
        return MentionRole.RULED_OUT  # "moved from Friday to Sunday"
    if not group[0].is_time:
        is_left = closer.has(Tag.TO, Tag.TOWARDS) and any(
            0 < other[0].first - last <= (2 if closer.has(Tag.FUTURE) else 4) for other in rivals
        )
        if opener.has(Tag.FROM) or closer.has(Tag.FROM_AFTER) or (is_left and not opener.has(Tag.TOWARDS)):
            return MentionRole.ORIGIN
        if opener.has(Tag.TOWARDS, Tag.TO) or closer.has(Tag.TOWARDS_AFTER) or clause.has(Tag.ARRIVE):
            return MentionRole.DESTINATION
    return MentionRole.OPTION if len(group) > 1 else MentionRole.ASKED


def _distance(left: Sequence[Mention], right: Sequence[Mention]) -> int:
    return max(left[0].first - right[-1].last, right[0].first - left[-1].last)


def _fit(places: Sequence[Listing], times: Sequence[Listing]) -> Evidence:
    """Several places need a day each, and a place keeps the day that it was mentioned with."""
    days = [one for one in times if one.has_day and not (one is not times[0] and one.ends_a_stay)]
    are_all_wanted = any("both" in one.evidence.weights for one in places)
    picked = {mention for listing in (*places, *times) for mention in listing.mentions}
    said = {mention.when.phrases if mention.when else mention.name for mention in picked}

    def is_parted(listing: Listing) -> bool:
        partner = listing.partners[0]
        is_repeated = (partner.when.phrases if partner.when else partner.name) in said
        return not is_repeated and bool(places if listing.is_time else days)

    distinct_places = len({listing.mentions[0].name for listing in places})
    distinct_days = len({listing.mentions[0].when.phrases for listing in days if listing.mentions[0].when})
    legs = max(
        1,
        min(
            sum(one.mentions[0].kind is not MentionKind.THERE and one.score > 0 for one in places),
            sum(one.score > 0 for one in days),
        ),
    )
    return weigh(
        "selection",
        spare_place=0 if are_all_wanted else max(0, distinct_places - legs),
        spare_day=max(0, distinct_days - legs),
        spare_in_story=0
        if are_all_wanted
        else sum(len(own) > legs and any(one.is_in_story for one in own) for own in (places, days)),
        spare_hours=max(0, len(times) - len(days) - legs),
        parted=sum(is_parted(one) for one in (*places, *days) if one.partners),
    )
