"""/allow: list who is admitted, and add or remove someone."""

import re
from typing import Annotated

from pydantic import BaseModel

from agent.asker import name_key
from agent.commands.arguments import Option, Order, Refused, Words
from agent.commands.command import Command, Invocation, only_in_private, unrecorded, yes_or_no
from agent.domain.response import CommandCall, Response, aside, refusal
from agent.languages.locale import Locale, translatable
from agent.replies.problems import quoted
from agent.store.admissions import EVERYONE, Admission

_ID = re.compile(r"(?:([a-z]+) ?: ?)?(-?[0-9]{1,20})")


def _take_added(words: Words) -> str:
    words.keyword("add")
    return words.rest()


class AllowArguments(BaseModel):
    remove: Annotated[
        str | None, Option(translatable("The id or name to remove"), Words.to_remove, is_text=True)
    ] = None
    add: Annotated[str | None, Option(translatable("An id to admit"), _take_added, Order.REST)] = None
    this_group: bool = False  # only a button sets it


async def _run(invocation: Invocation, arguments: AllowArguments) -> Response:
    if arguments.this_group:
        invocation.services.admissions.add(invocation.asker.incoming.chat.group_key, is_group=True)
        return aside(invocation.locale.say("Everyone in this group can now ask me."))
    if arguments.remove is None and (offer := offer_to_admit_group(invocation)):
        return offer
    if invocation.asker.incoming.chat.is_group:
        return only_in_private(invocation.locale)
    if arguments.remove is not None:
        return _remove(invocation, arguments.remove)
    return _add(invocation, arguments.add) if arguments.add else _list(invocation)


def offer_to_admit_group(invocation: Invocation) -> Response | None:
    """Offer an owner to admit the group that they ask in, if it is not admitted."""
    locale, chat = invocation.locale, invocation.asker.incoming.chat
    if not (chat.is_group and chat.takes_posts) or invocation.services.admissions.admits_group(chat):
        return None
    offers = yes_or_no(locale.say("Confirm"), CommandCall("allow", {"this_group": True}), locale)
    return aside(locale.say("Admit everyone in this group? For anything else, ask me in private."), offers)


def _key(invocation: Invocation, typed: str) -> str | None:
    """The `platform:ID` that was typed. A bare number is an id on the owner's own platform."""
    found = _ID.fullmatch(name_key(typed))
    return found and f"{found[1] or invocation.asker.incoming.chat.platform}:{found[2]}"


def _add(invocation: Invocation, typed: str) -> Response:
    locale, admissions = invocation.locale, invocation.services.admissions
    if not (key := _key(invocation, typed)):
        raise Refused
    if key.partition(":")[0] not in invocation.services.invitation_links:
        return refusal(locale.say("{who} is on no platform that I serve.", who=quoted(key)))
    if invocation.call.proposed:
        return invocation.proposal("", locale.say("Admit {who}?", who=key))
    admissions.add(key, is_group="-" in key)
    return aside(locale.say("Admitted: {who}", who=key))


def _remove(invocation: Invocation, typed: str) -> Response:
    locale, admissions = invocation.locale, invocation.services.admissions
    if not typed:
        raise Refused
    key, name = _key(invocation, typed), name_key(typed)
    if key and admissions.is_in_settings(key):
        return refusal(
            locale.say(
                "{who} is in {setting}, which I can't change. Take it out there, and restart me.",
                who=key,
                setting="QINGYU_OWNER" if key in admissions.owners else "QINGYU_ALLOW",
            )
        )
    meant = [
        one
        for one in admissions.listed()
        if key == one.key or name in (name_key(one.name), one.key.partition(":")[2])
    ]
    if not meant:
        return refusal(locale.say("“{who}” is not on the list. See /allow.", who=quoted(typed)))
    if len(meant) > 1:
        namesakes = (_line(one, locale) for one in meant)
        return unrecorded("\n".join((locale.say("Which one? Remove them by their id."), *namesakes)))
    if invocation.call.proposed:
        return invocation.proposal("", locale.say("Remove “{name}”?", name=typed), remove=meant[0].key)
    ended = admissions.remove(meant[0].key)
    lines = (
        locale.say("Removed: {name}", name=f"{meant[0].name} {meant[0].key}".strip()),
        locale.say("Subscriptions ended: {count}", count=ended) if ended else "",
        _open_to_all(locale) if EVERYONE in admissions.allow else "",
    )
    return unrecorded("\n".join(filter(None, lines)))


def _list(invocation: Invocation) -> Response:
    locale, admissions = invocation.locale, invocation.services.admissions
    listed, unused = admissions.listed(), admissions.open_invitations()
    settings = {"QINGYU_OWNER": admissions.owners, "QINGYU_ALLOW": admissions.allow - {EVERYONE}}
    lines = (
        _open_to_all(locale) if EVERYONE in admissions.allow else "",
        locale.say("Admitted from the chat:") if listed else locale.say("Nobody has joined by invitation."),
        *(_line(one, locale) for one in listed),
        *(f"{setting}: {', '.join(sorted(keys))}" for setting, keys in settings.items() if keys),
        locale.say("Unused invitations: {count}. /invite cancel ends them.", count=unused) if unused else "",
        locale.say(COMMAND.example),
    )
    return unrecorded("\n".join(filter(None, lines)))


def _line(one: Admission, locale: Locale) -> str:
    name = one.name or (locale.say("a group") if one.is_group else "")
    return "• " + " · ".join(filter(None, (name, one.key, locale.day(one.since.date()))))


def _open_to_all(locale: Locale) -> str:
    return locale.say("QINGYU_ALLOW has *, so anyone can use me.")


COMMAND = Command(
    translatable("/allow"),
    "",
    translatable("Owners: list or remove who is admitted"),
    AllowArguments,
    _run,
    translatable("Let someone in with /invite or /allow add ID. End their access with /allow remove ID."),
    personal=True,
    owners_only=True,
)
