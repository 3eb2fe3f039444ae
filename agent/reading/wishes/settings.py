"""Wishes for units, a language, a home or a named place."""

from itertools import pairwise

from agent.domain.response import CommandCall, together
from agent.domain.weather.wind import WindUnit
from agent.reading.clauses import Excerpt
from agent.reading.keywords import meaning_of
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.row import Row

_SETTING_OF: dict[str, str] = {
    **dict.fromkeys(WindUnit, "wind"),
    **dict.fromkeys(("metric", "imperial"), "units"),
    **dict.fromkeys(("12h", "24h"), "clock"),
}
_INSTEAD_OF = {"metric": "imperial", "imperial": "metric", "12h": "24h", "24h": "12h"}


def setting(message: Excerpt) -> CommandCall | None:
    if message.mentions or message.strays > 1 or not message.has(Tag.ADOPT):
        return None
    wanted, unwanted = _chosen(message, "units")
    if wanted or unwanted:
        units = wanted or [_INSTEAD_OF[one] for one in unwanted if one in _INSTEAD_OF]
        return CommandCall("units", {_SETTING_OF[unit]: unit for unit in units} | _whose(message))
    wanted, unwanted = _chosen(message, "language")
    if wanted:
        return CommandCall("language", {"language": wanted[0]} | _whose(message))
    return CommandCall("language", _whose(message)) if unwanted else None


def _chosen(message: Excerpt, name: str) -> tuple[list[str], list[str]]:
    """The values of that name that are asked for, and those that are ruled out."""
    row, wanted, unwanted = message.row, list[str](), list[str]()
    for at in message.indexes:
        if (value := row[at].value) and name in value:
            before, after = row.before(at, Tag.ADOPT, Tag.AT), row.after(at, Tag.PARTICLE)
            is_unwanted = row[at - 1].has(Tag.NOT) or before.has(Tag.NOT, Tag.CEASE)
            (unwanted if is_unwanted or after.has(Tag.NOT_AFTER) else wanted).append(str(value[name]))
    return wanted, unwanted


def _whose(message: Excerpt) -> dict[str, str]:
    return {"whose": "group"} if message.has(Tag.GROUP) else {}


def places_to_keep(message: Excerpt, follows: bool) -> CommandCall | None:
    towns = [one for one in message.mentions if one.kind is MentionKind.PLACE]
    if not towns or message.weather_cues or message.time_cues or message.times or message.strays > 2:
        return None
    asks_again = message.has(Tag.FOLLOW) and (message.has_question_mark or (follows and message.asks))
    if asks_again or (follows and message.has(Tag.REPAIR) and not message.has(Tag.MY_HOME, Tag.KIN)):
        return None  # "Dad is in Hull, same for him?", "the camp is actually in Hull"
    starts = [0, *(one.last + 1 for one, _ in pairwise(towns))]
    owners = [(_who_lives(message.row, start, town), town) for start, town in zip(starts, towns, strict=True)]
    names = {owner: town.name for owner, town in owners if owner}
    if names:
        return together(CommandCall("places", {"add": name, "place": town}) for name, town in names.items())
    wanted = [one for one in towns if not message.row.before(one.first, Tag.AT).has(Tag.NOT)]
    is_denied = message.count(Tag.NOT) > len(towns) - len(wanted)
    is_own = wanted and message.has(Tag.MY_HOME) and not (is_denied or message.has(Tag.KIN, Tag.OTHER))
    return CommandCall("home", _whose(message)).at(wanted[-1].name) if is_own else None


def _who_lives(row: Row, start: int, town: Mention) -> str | None:
    """By a verb between `start` and the town, or right after it."""
    verb = next((at for at in range(start, town.last + 2) if row[at].has(Tag.LIVES)), None)
    if verb is None:
        return None
    # Where the verb comes last, the town stands between it and its subject.
    owner = row.before(min(verb, town.first), Tag.PARTICLE, Tag.POSSESSIVE)
    is_someone = owner.has(Tag.KIN, Tag.OWN_NAME, Tag.SOMEWHERE) or (owner.is_name and not owner.is_unspaced)
    return owner.typed if is_someone else None


def name_to_drop(message: Excerpt) -> CommandCall | None:
    """As in "forget Mum"."""
    tokens = [message.row[index] for index in message.indexes]
    names = [token.typed for token in tokens if token.has(Tag.OWN_NAME)]
    small = (Tag.OWN_NAME, Tag.SELF, Tag.POSSESSIVE, Tag.ARTICLE, Tag.PARTICLE, Tag.COURTESY, Tag.MARK)
    rest = " ".join(token.typed for token in tokens if not token.has(*small))
    is_wish = len(names) == 1 and meaning_of(rest, ("drop",))
    return CommandCall("places", {"remove": names[0]}) if is_wish else None
