"""The two ways to answer: through an interaction's token, or as ordinary messages in a channel."""

import hashlib
from contextlib import suppress
from typing import Any, Protocol

import discord
from discord.http import handle_message_parameters
from discord.webhook.async_ import async_context

from bots.delivery.adapter import Delivery
from bots.discord.layout import Post

NONCE_LENGTH = 25


class ReplyTarget(Protocol):
    async def show(self, number: int, post: Post) -> None:
        """Send a reply's post of that number. The first replaces the placeholder or preview, if any."""

    async def withdraw(self) -> None:
        """Delete the placeholder or preview."""


class InteractionTarget:
    """Needs no permission to post in the channel, and works for 15 minutes.

    Only the token outlives a restart, so this makes the calls that `discord.Interaction` would.
    """

    def __init__(self, client: discord.Client, delivery: Delivery) -> None:
        assert client.application_id is not None
        self._delivery = delivery
        self._personal = "personal" in delivery.address
        self._identity = client.application_id, delivery.address["token"]
        self._mentions = client.allowed_mentions
        self._follow_ups = discord.Webhook.partial(*self._identity, client=client)
        self._follow_ups.type = discord.WebhookType.application
        self._follow_ups.proxy = client.http.proxy
        self._transport: dict[str, Any] = {"session": self._follow_ups.session, "proxy": client.http.proxy}

    async def show(self, number: int, post: Post) -> None:
        # Discord may drop what the channel does not allow, without an error.
        if "no_embed_links" in self._delivery.address:
            post = post.as_text()
        if "no_attach_files" in self._delivery.address:
            post = post.without_picture()
        if number > 0:
            message = await self._follow_ups.send(
                **post.arguments("files"), ephemeral=self._personal, wait=True
            )
            self._delivery.note_sent(message.id)
            return
        with handle_message_parameters(
            **post.arguments("attachments"), allowed_mentions=self._mentions
        ) as edit:
            original = await async_context.get().edit_original_interaction_response(
                *self._identity,
                **self._transport,
                payload=edit.payload,
                multipart=edit.multipart,
                files=edit.files,
            )
        self._delivery.note_sent(original["id"])

    async def withdraw(self) -> None:
        await async_context.get().delete_original_interaction_response(*self._identity, **self._transport)


class ChannelTarget:
    def __init__(self, client: discord.Client, delivery: Delivery) -> None:
        self._client = client
        self._delivery = delivery
        chat = delivery.incoming.chat
        self._channel_id = int(chat.topic or chat.id)
        # A late answer goes to the sender alone if it was for their eyes only, or the bot is a guest here.
        self.is_diverted = "personal" in delivery.address or not chat.takes_posts

    def allows(self, permission: str) -> bool:
        """True also when the channel is not known, as in a direct message: then Discord's answer tells."""
        channel = self._client.get_channel(self._channel_id)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or channel.guild.me is None:
            return True
        with suppress(discord.ClientException):  # a thread whose channel is not known
            return bool(getattr(channel.permissions_for(channel.guild.me), permission))
        return True

    async def show_typing(self) -> None:
        await self._client.get_partial_messageable(self._channel_id).typing()

    async def show(self, number: int, post: Post) -> None:
        if post.boxes and not self.allows("embed_links"):
            post = post.as_text()  # Discord may drop embeds without an error
        channel = await self._channel()
        if number == 0 and (preview := self._delivery.address.get("preview")):
            with suppress(discord.NotFound):
                await channel.get_partial_message(int(preview)).edit(**post.arguments("attachments"))
                return
        message = await self._send(channel, number, post)
        if message.content != post.content:
            # Discord knew the nonce, and answered with a preview whose id was never noted.
            await channel.get_partial_message(message.id).edit(**post.arguments("attachments"))

    async def preview(self, post: Post) -> None:
        if "preview" in self._delivery.address:
            await self.show(0, post)
        else:
            message = await self._send(await self._channel(), 0, post)
            await self._delivery.remember(preview=str(message.id))

    async def withdraw(self) -> None:
        if preview := self._delivery.address.get("preview"):
            await (await self._channel()).get_partial_message(int(preview)).delete()

    async def _channel(self) -> discord.PartialMessageable:
        if not self.is_diverted:
            return self._client.get_partial_messageable(self._channel_id)
        direct = await self._client.create_dm(discord.Object(int(self._delivery.incoming.sender.id)))
        return self._client.get_partial_messageable(direct.id)

    async def _send(self, channel: discord.PartialMessageable, number: int, post: Post) -> discord.Message:
        arguments = post.arguments("files")
        question = self._delivery.address.get("reply_to")
        if question and number == 0 and self.allows("read_message_history"):
            arguments["reference"] = discord.MessageReference(
                message_id=int(question), channel_id=channel.id, fail_if_not_exists=False
            )
        # A preview that someone deleted has used up the first post's nonce.
        identity = f"{self._delivery.incoming.id}/{number}/{self._delivery.address.get('preview', '')}"
        nonce = hashlib.sha256(identity.encode()).hexdigest()[:NONCE_LENGTH]
        message: discord.Message = await channel.send(**arguments, nonce=nonce)
        self._delivery.note_sent(message.id)
        return message
