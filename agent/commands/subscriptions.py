"""/subscriptions: list or cancel a chat's briefings, alerts and watched days."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel

from agent.commands.arguments import Option, Words
from agent.commands.command import Command, Invocation, in_rows
from agent.commands.subscribing import require_admin
from agent.domain.response import CommandCall, Offer, Offers, Response, aside
from agent.domain.subscriptions.rules import Subscription
from agent.languages.locale import Locale, translatable
from agent.replies.subscriptions import describe, describe_next

_BUTTONS_IN_A_ROW = 4
_ALL = "all"


def _take_cancelled(words: Words) -> str | None:
    return (words.keyword(_ALL) or words.rest().lstrip("#")) if words.keyword("cancel") else None


class SubscriptionsArguments(BaseModel):
    cancel: Annotated[str | None, Option("", _take_cancelled)] = None  # a subscription's number, or all


async def _run(invocation: Invocation, arguments: SubscriptionsArguments) -> Response:
    locale, store = invocation.locale, invocation.services.subscriptions
    listed = store.in_chat(invocation.asker.incoming.chat)
    if arguments.cancel is not None:
        require_admin(invocation)
        ended = [one for one in listed if arguments.cancel in (_ALL, str(one.id))]
        if ended and invocation.call.proposed:
            what = "\n".join(describe(one.rule, one.place, locale) for one in ended)
            return invocation.proposal(what, locale.say("Shall I cancel this?"))
        for subscription in ended:
            store.end(subscription.id)
        lines = [locale.say("Cancelled: {what}", what=describe(s.rule, s.place, locale)) for s in ended]
        return aside("\n".join(lines) or locale.say("That subscription is not active. See /subscriptions."))
    if not listed:
        return aside(
            locale.say("No subscriptions here yet. Try /daily 07:30 Toronto, or /alert rain Toronto.")
        )
    lines = [f"#{s.id} {describe(s.rule, s.place, locale)}\n{describe_next(s, locale)}" for s in listed]
    return aside("\n\n".join(lines), cancel_offers(listed, locale))


def cancel_offers(listed: Sequence[Subscription], locale: Locale) -> Offers:
    offers = tuple(
        Offer(
            locale.say("Cancel #{number}", number=one.id),
            call=CommandCall("subscriptions", {"cancel": str(one.id)}),
        )
        for one in listed
    )
    return in_rows(offers, _BUTTONS_IN_A_ROW)


COMMAND = Command(
    translatable("/subscriptions"),
    "",
    translatable("List or cancel briefings and alerts"),
    SubscriptionsArguments,
    _run,
    samples=translatable("/subscriptions cancel 1\n/subscriptions cancel all"),
    admin_matters=True,
)
