"""Getting a reply through: in the richest form that Discord takes, by the first way that is still open."""

import asyncio
import logging
from contextlib import suppress

import discord

from agent.chat import Reply
from bots.delivery.adapter import ChatClosed, Delivery, TryLater, Undeliverable, UnexplainedRefusal
from bots.delivery.network import NETWORK_ERRORS
from bots.discord.connection import FAILURES, REQUEST_SECONDS, ForeignAnswer
from bots.discord.layout import Post, lay_out
from bots.discord.targets import ChannelTarget, InteractionTarget, ReplyTarget

log = logging.getLogger(__name__)


# Unknown message, webhook or interaction; too many follow-ups; an expired token.
INTERACTION_OVER = {10008, 10015, 10062, 40094, 50027}
# Unknown channel, server or user; no access; closed direct messages; no shared server; a locked thread.
CHAT_CLOSED = {10003, 10004, 10013, 50001, 50007, 50278, 160005}


async def send_reply(client: discord.Client, delivery: Delivery, reply: Reply) -> None:
    posts = lay_out(reply)
    if "token" in delivery.address:
        with suppress(ChatClosed):
            await _send_posts(InteractionTarget(client, delivery), delivery, posts)
            return
    target = ChannelTarget(client, delivery)
    try:
        await _send_posts(target, delivery, posts)
    except ChatClosed:
        if target.is_diverted:
            raise Undeliverable("the sender takes no direct messages") from None
        raise


async def _send_posts(target: ReplyTarget, delivery: Delivery, posts: list[Post]) -> None:
    if not posts:
        await _withdraw(target)
    for number in range(int(delivery.address.get("sent", 0)), len(posts)):
        try:
            await _send_post(target, number, posts[number])
        except Undeliverable:
            if number == 0:
                await _withdraw(target)
            raise
        if number + 1 < len(posts):
            await delivery.remember(sent=str(number + 1))


async def _send_post(target: ReplyTarget, number: int, post: Post) -> None:
    *richer, plainest = dict.fromkeys((post, post.without_picture(), post.as_text()))
    for form in richer:
        try:
            await _show(target, number, form)
            return
        except Undeliverable as refusal:
            log.warning("Discord refused a message (%s); sending it in a plainer form", refusal)
        except TryLater as failure:
            # Whatever goes wrong with an upload, short of a rate limit, the text need not wait for it.
            if not form.picture or failure.seconds is not None:
                raise
    await _show(target, number, plainest)


async def _show(target: ReplyTarget, number: int, post: Post) -> None:
    try:
        await asyncio.wait_for(target.show(number, post), REQUEST_SECONDS)
    except discord.RateLimited as limit:
        raise TryLater(limit.retry_after) from None
    except discord.HTTPException as error:
        if error.code in CHAT_CLOSED or (
            isinstance(target, InteractionTarget) and error.code in INTERACTION_OVER
        ):
            raise ChatClosed from None
        # After a 401 the reply waits for the run that has the new token.
        if error.status >= 500 or error.status == 401:
            raise TryLater from None
        raise Undeliverable(f"status {error.status}, code {error.code}") from None
    except ForeignAnswer as error:
        log.warning("A request to Discord failed and will be made again: %s", error)
        raise UnexplainedRefusal from None
    except NETWORK_ERRORS:
        raise TryLater from None


async def _withdraw(target: ReplyTarget) -> None:
    with suppress(*FAILURES):
        await asyncio.wait_for(target.withdraw(), REQUEST_SECONDS)
