"""What speaks for and against some words being a place."""

from collections.abc import Iterator
from dataclasses import replace

from agent.domain.folding import fold
from agent.reading.everyday import has_everyday_words
from agent.reading.evidence import weigh
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.pieces import is_unspaced
from agent.reading.row import Row
from agent.reading.tokens import CITY, PERSONS
from agent.sources.places.gazetteer import Gazetteer

LEAST_CHANCE = 0.15
_UNNAMED = (Tag.OWN_NAME, Tag.KIN, Tag.SOMEWHERE, Tag.HERE, Tag.THERE)


def weighed(row: Row, place: Mention, gazetteer: Gazetteer) -> Mention:
    first, last, population = place.first, place.last, place.population
    opener, after = row.before(first), row.after(last, Tag.PARTICLE, Tag.POSSESSIVE)
    # A day may stand between a place and its weather.
    is_dated = row[last + 1].has(Tag.BRIDGE) and row[last + 1].is_unspaced and row[last + 2].when is not None
    is_capitalised = any(map(row.is_capitalised, range(first, last + 1)))
    is_unspaced_name = row[first].is_unspaced
    is_long_name = population is not None and " " in place.typed  # "the city of Ashford"
    is_noun = not (is_capitalised or is_unspaced_name or is_long_name) and row[first - 1].has(
        Tag.ARTICLE, *PERSONS
    )
    share = name_character_share(row, place.typed) if population is None else 0
    is_common = first == last and (row[first].has(Tag.COMMON) or not row[first].is_name)
    is_everyday = all(not token.is_name or token.has(Tag.EVERYDAY) for token in row.tokens[first : last + 1])
    links = ((row[first - 1], row[first - 2]), (row[last + 1], row[last + 2]))
    evidence = weigh(
        "place",
        city=(population or 0) >= CITY,
        metropolis=(population or 0) >= 5 * CITY and not is_common,
        town=CITY / 10 <= (population or 0) < CITY,
        large_town=CITY / 3 <= (population or 0) < CITY and not is_common,
        with_its_region=population is not None
        and first == last
        and " " in place.typed
        and gazetteer.is_qualifier(place.typed.rpartition(" ")[2]),
        lacks_its_capital=place.typed.islower()
        and (population or 0) < CITY
        and not row.is_unspaced
        and any(row.is_capitalised(at) and len(row[at].typed) > 2 for at in range(len(row.tokens))),
        unknown=population is None and not is_common,
        common_word=is_common,
        everyday_words=is_everyday
        and not (is_common or is_capitalised or row[last].has(Tag.LANDMARK) or row[last + 1].has(Tag.TOPIC)),
        rare_word=population is None and not is_everyday and has_everyday_words(row.lexicon.codes[0]),
        known_with_capital=is_capitalised and population is not None and not row.lexicon.capitalises_nouns,
        common_with_capital=is_common and is_capitalised and population is not None,
        one_character=len(place.typed) == 1,
        few_letters=len(place.typed) <= 3 and place.typed.islower() and not is_unspaced_name,
        capital=is_capitalised and not row.lexicon.capitalises_nouns,
        several_words=population is not None and len(place.typed) > (2 if is_unspaced_name else 9),
        after_at=(opener.has(Tag.AT) and not is_noun)
        or (is_unspaced_name and population is not None and opener.has(Tag.TOWARDS))
        or row[last + 1].has(Tag.AT_AFTER),
        after_other_preposition=opener.has(Tag.FOR, Tag.TOWARDS, Tag.FROM, Tag.THAN, Tag.FOLLOW)
        and not opener.has(Tag.AT)
        and not is_noun,
        after_article=is_noun and (population or 0) < CITY and not row[last].has(Tag.LANDMARK),
        after_person=opener.has(Tag.TELL, *PERSONS) and " " not in opener.typed and (population or 0) < CITY,
        beside_topic=(row[last + 3] if is_dated else after).has(Tag.TOPIC)
        or row.before(first, Tag.BRIDGE).has(Tag.TOPIC),
        beside_time=after.when is not None
        or row[first - 1].when is not None
        or (is_unspaced_name and bool(population) and row.before(first, Tag.BRIDGE).when is not None),
        all_else_is_understood=is_terse(row, first, last),
        leads=(population is not None and row[first - 1].has(Tag.STOP, Tag.FOLLOW))
        or (
            first == 0
            and population is not None
            and (after.when is not None or after.has(Tag.FOLLOW, Tag.STOP) or bool(after.cue))
        ),
        person_at_a_place=(population or 0) < CITY
        and row[last + 1].has(Tag.AT, Tag.FROM)
        and row[last + 2].population >= CITY
        and not opener.has(Tag.AT),
        signature=row.before(first, Tag.PAUSE).has(Tag.FAREWELL) and after.typed in ("", "."),
        in_a_list=any(link.has(Tag.AND, Tag.OR) and other.population for link, other in links),
        landmark=first < last and row[last].has(Tag.LANDMARK),
        spelt_like_a_name=share >= 0.6 and len(place.typed) > 2,
        someones=row[last + 1].typed == "'s" and not after.cue and (population or 0) < CITY,
    )
    return replace(place, chance=evidence.chance)


def unnamed(row: Row) -> Iterator[Mention]:
    """Here, there, and places that only the person knows: "at my sister's", "the cabin"."""
    for index, token in enumerate(row.tokens):
        if not (token.value or token.is_name or token.has(*_UNNAMED)):
            continue
        opener, is_owned = row.before(index, Tag.SELF), row[index + 1].has(Tag.POSSESSIVE)
        last = index + is_owned
        typed = row.typed(index, last)
        if "pick" in (token.value or ()):
            yield Mention(MentionKind.THERE, index, index, token.typed, pick=int((token.value or {})["pick"]))
        elif token.has(Tag.OWN_NAME):
            yield Mention(MentionKind.PERSONAL, index, last, typed, token.typed, population=CITY)
        elif token.has(Tag.KIN, Tag.SOMEWHERE) or (row.is_capitalised(index) and token.is_name and is_owned):
            is_somewhere = token.has(Tag.SOMEWHERE)
            evidence = weigh(
                "personal_place",
                after_at=opener.has(Tag.AT) or row[last + 1].has(Tag.AT_AFTER),
                after_for=opener.has(Tag.FOR, Tag.TOWARDS) and (is_owned or is_somewhere),
                someones=is_owned,
                is_a_place=is_somewhere or (is_owned and row[last].is_unspaced),
                owns_a_thing=is_owned and row[last + 1].has(Tag.UNKNOWN, Tag.ERRAND, Tag.OUTING, Tag.UNDATED),
                beside_topic=row[last + 1].has(Tag.TOPIC),
                all_else_is_understood=is_terse(row, index, last),
            )
            if evidence.chance >= LEAST_CHANCE:
                yield Mention(MentionKind.PERSONAL, index, last, typed, token.typed, chance=evidence.chance)
        elif (
            (
                row[index - 1].has(Tag.KIN, Tag.OWN_NAME, Tag.PLACE)
                or (is_terse(row, 0, index) and row[index - 1].is_name)
            )
            and token.is_unspaced
            and not row.breaks_before(index)
        ):
            continue  # "over there" after a name only says that it is a place
        elif token.has(Tag.HERE):
            yield Mention(MentionKind.HERE, index, index, token.typed)
        elif token.has(Tag.THERE) and not token.cue:  # "local time" stays a cue
            yield Mention(MentionKind.THERE, index, index, token.typed)


def is_terse(row: Row, first: int, last: int) -> bool:
    """Whether the rest of a short message is a cue, a time and small words."""
    first -= 2 * row[first - 1].has(Tag.AND, Tag.OR)  # with the other name of a pair
    last += 2 * row[last + 1].has(Tag.AND, Tag.OR)
    others = [*row.tokens[: max(first, 0)], *row.tokens[last + 1 :]]
    small = (
        Tag.PARTICLE,
        Tag.ARTICLE,
        Tag.ASK,
        Tag.AT,
        Tag.FOR,
        Tag.BRIDGE,
        Tag.FOLLOW,
        Tag.IS_IT,
        Tag.HOW_IS,
    )
    marks = (
        Tag.STOP,
        Tag.PAUSE,
        Tag.MARK,
        Tag.FUTURE,
        Tag.TELL,
        Tag.POSSESSIVE,
        Tag.USUALLY,
        Tag.COMPARE,
        Tag.THEN,
        Tag.COURTESY,
        Tag.REPAIR,
    )
    return all(token.cue or token.when is not None or token.has(*small, *marks) for token in others)


def name_character_share(row: Row, typed: str) -> float:
    """Without capitals, a name shows by its characters, or by keeping its Latin letters."""
    letters = fold(typed)
    fitting = sum(letter in row.lexicon.name_characters or not is_unspaced(letter) for letter in letters)
    return fitting / len(letters) if row.is_unspaced and letters else 0
