"""What /daily, /alert and /watch share: who may subscribe, to which place, and how often."""

from typing import TypeVar
from zoneinfo import ZoneInfo

from agent.commands.arguments import Refused, Words
from agent.commands.command import Invocation
from agent.domain.errors import PrivatePlace
from agent.domain.place import HIDDEN_HOME, Place
from agent.domain.response import Response, aside, refusal
from agent.domain.subscriptions.rules import (
    EVERY_DAY,
    MAX_IN_A_CHAT,
    WEEKEND,
    WORKING_WEEK,
    Alert,
    Briefing,
    Rule,
    Subscription,
)
from agent.languages.locale import translatable
from agent.replies.subscriptions import describe, describe_timing
from agent.store.preferences import group_of

_Kind = TypeVar("_Kind", bound=Rule)
DAYS = {
    "everyday": (),
    "weekdays": WORKING_WEEK,
    "weekends": WEEKEND,
    **{f"day_{day}": (day,) for day in EVERY_DAY},
}


def take_days(words: Words) -> tuple[int, ...]:
    days: set[int] = set()
    while found := words.keyword(*DAYS):
        days.update(DAYS[found])
    return tuple(sorted(days))


def as_stored(days: tuple[int, ...]) -> tuple[bool, tuple[int, ...]]:
    """Whether they are the weekdays, and otherwise the days, of which none is all."""
    return days == WORKING_WEEK, () if days == WORKING_WEEK or len(days) == len(EVERY_DAY) else days


def subscribed_here(invocation: Invocation, kind: type[_Kind]) -> list[tuple[Subscription, _Kind]]:
    """Those of this chat and topic, each with its rule."""
    chat = invocation.asker.incoming.chat
    listed = invocation.services.subscriptions.in_chat(chat)
    return [(one, one.rule) for one in listed if isinstance(one.rule, kind) and one.chat.topic == chat.topic]


def require_admin(invocation: Invocation) -> None:
    if not invocation.asker.runs_chat:
        raise Refused(translatable("Only an admin can change this group's subscriptions."))


async def place_to_follow(invocation: Invocation, named: str | None) -> Place:
    """What is posted to a group names its place, so a private one will not do."""
    asker = invocation.asker
    require_admin(invocation)
    if not asker.incoming.chat.takes_posts:
        raise Refused(translatable("I can't post here on my own. Ask me in a direct message."))
    place = await asker.locate(named, invocation.services.places)
    if place.reference != HIDDEN_HOME:
        return place
    if not named and (shared := invocation.services.preferences.of(group_of(asker.incoming.chat)).home):
        return shared
    raise PrivatePlace(named)


def subscribe(
    invocation: Invocation, rule: Rule, place: Place, instead_of: Subscription | None = None
) -> Response:
    locale, incoming, store = invocation.locale, invocation.asker.incoming, invocation.services.subscriptions
    what = [describe(rule, place, locale)]
    if instead_of and instead_of.rule != rule:
        what.append(locale.say("In place of: {what}", what=describe(instead_of.rule, place, locale)))
    else:
        instead_of = None
    now = invocation.services.clock()
    if invocation.call.proposed:
        settled = {"number": instead_of.id} if instead_of else {"place": place.reference}
        what += [describe_timing(rule, place, now, locale)] if isinstance(rule, Alert) else []
        return invocation.proposal("\n".join(what), "", **settled)
    wanted, existing = (incoming.chat.topic, place.reference, rule), store.in_chat(incoming.chat)
    if all((one.chat.topic, one.place.reference, one.rule) != wanted for one in existing):
        if len(existing) >= MAX_IN_A_CHAT and not instead_of:
            return refusal(
                locale.say(
                    "A chat can have {limit} subscriptions at most. Cancel one in /subscriptions first.",
                    limit=MAX_IN_A_CHAT,
                )
            )
        due = rule.next_after(now, ZoneInfo(place.zone)) if isinstance(rule, Briefing) else now
        store.add(incoming, locale.language, place, rule, now, due)
    if instead_of:  # after the new one is stored, so that a crash between the two loses neither
        store.end(instead_of.id)
    lines = (
        locale.say("Subscribed: {what}", what="\n".join(what)),
        describe_timing(rule, place, now, locale),
        locale.say("See or cancel it in /subscriptions."),
    )
    return aside("\n".join(lines))
