"""A region that only says which town of a name is meant: "Paris in Texas", "no, the one in England"."""

from collections.abc import Sequence
from dataclasses import replace

from agent.domain.folding import fold
from agent.domain.question import Intent, Question
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.row import Row
from agent.reading.tokens import CITY
from agent.sources.places.gazetteer import Gazetteer
from agent.sources.places.ranking import heaviest_first
from agent.sources.places.spelling import key_of

_FARTHEST = 8  # tokens between a town and its region


def qualified(
    row: Row, places: Sequence[Mention], previous: Question | None, gazetteer: Gazetteer
) -> list[Mention]:
    """Each such region is folded into its town, which may be that of the previous question."""
    is_repair = any(token.has(Tag.THE_ONE, Tag.NOT) for token in row.tokens) or any(
        one.is_region and not one.is_zone for one in places[1:]
    )
    result = [one if is_repair else _as_before(one, previous) for one in places]
    for region in [one for one in result if one.is_region]:
        if region not in result or row.before(region.first, Tag.AT).has(Tag.NOT):
            continue
        others = [
            one for one in result if one is not region and one.kind is MentionKind.PLACE and not one.is_zone
        ]
        others.sort(key=lambda one: abs(one.first - region.first))
        if town := next((one for one in others[:2] if _lies_in(row, one, region, gazetteer)), None):
            if _asks_the_time_in(row, region, town):
                result[result.index(region)] = replace(region, name=town.name, is_region=False)
                result.remove(town)
                continue
            is_adjacent = _adjoin(row, town, region)
            name = (
                row.typed(town.first, region.last)
                if is_adjacent and row[town.last + 1].has(Tag.AT)
                else f"{town.name}, {region.name}"
            )
            last = region.last if is_adjacent else town.last
            first = region.first if _adjoin(row, region, town) else town.first
            result[result.index(town)] = replace(
                town, first=first, last=last, name=name, chance=max(town.chance, region.chance)
            )
            result.remove(region)
        elif namesake := _namesake(row, region, others, previous, gazetteer):
            result[result.index(region)] = replace(region, name=namesake, is_region=False, chance=1)
    return result


def _adjoin(row: Row, first: Mention, second: Mention) -> bool:
    """With at most one word between them, which says nothing of its own."""
    between = row.tokens[first.last + 1 : second.first]
    return 0 < second.first - first.last <= 2 and not any(
        word.cue or word.when is not None for word in between
    )


def _asks_the_time_in(row: Row, region: Mention, town: Mention) -> bool:
    """As in "what time is it in China? I want to ring Gran in Nanjing"."""
    between = row.tokens[region.last + 1 : town.first]
    is_asked = any(token.cue and token.cue[0] is Intent.TIME and token.has(Tag.STRONG) for token in between)
    return is_asked and (region.population or 0) >= (town.population or 0)


def _as_before(place: Mention, previous: Question | None) -> Mention:
    """After "Portland, Maine" or "Addis Ababa", the first word alone means the same place."""
    if not place.name or place.kind is not MentionKind.PLACE or previous is None:
        return place
    opening = fold(place.name)
    longer = (name for name in previous.places if fold(name).startswith((f"{opening} ", f"{opening},")))
    return replace(place, name=next(longer, place.name))


def _lies_in(row: Row, town: Mention, region: Mention, gazetteer: Gazetteer) -> bool:
    between = row.tokens[min(town.last, region.last) + 1 : max(town.first, region.first)]
    if _asks_the_time_in(row, region, town):
        return _is_an_area(region, gazetteer) and bool(gazetteer.matches(f"{town.name}, {region.name}"))
    if len(between) > _FARTHEST or any(
        word.has(Tag.AND, Tag.OR, Tag.THAN, Tag.TO, Tag.TOWARDS, Tag.NOT) and word.typed.isalpha()
        for word in between
    ):
        return False
    is_leg = any(word.when is not None for word in between) and (
        row.before(region.first).has(Tag.AT) or row.after(region.last, Tag.BRIDGE).when is not None
    )
    is_leg = is_leg or (
        (region.population or 0) >= CITY and len(between) == 1 and between[0].when is not None
    )
    if any(word.cue and word.cue[0] is Intent.TIME for word in between) and not _is_an_area(
        region, gazetteer
    ):
        return False  # "in Madrid, what's the time in Bogota"
    if is_leg or town.name == region.name or row.before(town.first).has(Tag.NOT):
        return False
    is_plain = (
        len(between) == 1
        and between[0].has(Tag.AT)
        and town.first < region.first
        and not between[0].is_unspaced
    )
    is_plain = is_plain and not any({"hour", "digits"} & {*(token.when or ())} for token in row.tokens)
    is_plain = is_plain and _is_an_area(region, gazetteer)
    is_guess = is_plain or not row[town.last + 1].has(Tag.AT)
    is_guess = is_guess and not town.population and town.chance > 0.5 and len(between) <= 1
    is_guess = is_guess and region.chance > 0.5
    return (
        (is_plain and not town.is_region)
        or is_guess
        or bool(gazetteer.matches(f"{town.name}, {region.name}"))
    )


def _is_an_area(region: Mention, gazetteer: Gazetteer) -> bool:
    """Berlin is a region too, but first of all a town."""
    return all(one.is_area for one in heaviest_first(gazetteer.matches(region.name or ""))[:1])


def _namesake(
    row: Row, region: Mention, others: Sequence[Mention], previous: Question | None, gazetteer: Gazetteer
) -> str | None:
    picks_one = any(
        token.has(Tag.THE_ONE) for token in row.tokens[max(region.first - 2, 0) : region.last + 3]
    )
    is_repair = picks_one or any(token.has(Tag.REPAIR, Tag.NOT) for token in row.tokens)
    if (
        previous is None
        or not previous.places
        or any(not one.is_region and one.chance > 0.5 for one in others)
    ):
        return None
    if not is_repair and any(token.has(Tag.FOLLOW) or token.cue for token in row.tokens):
        return None
    for typed in previous.places:
        town = _bare_name(typed, gazetteer)
        found = gazetteer.matches(f"{town}, {region.name}") if town != region.name else []
        # Without a word of correction, "France" after "Paris" is a new question.
        if (found and (is_repair or len(gazetteer.matches(town)) > len(found))) or (
            picks_one and len(previous.places) == 1 and _is_an_area(region, gazetteer)
        ):
            return f"{town}, {region.name}"
    return None


def _bare_name(typed: str, gazetteer: Gazetteer) -> str:
    """Without the region that it came with."""
    if typed[:1] == "#" and typed[1:].isdigit():
        place = gazetteer.place(int(typed[1:]))
    elif gazetteer.named(key_of(typed)):
        return typed
    else:
        place = next(iter(gazetteer.places(heaviest_first(gazetteer.matches(typed))[:1])), None)
    return place.name.en if place else typed.partition(",")[0]
