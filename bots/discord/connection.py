"""Where discord.py connects to, and through what."""

from http import HTTPStatus
from types import SimpleNamespace
from typing import Any

import aiohttp
import discord
import yarl

from bots.delivery.network import NETWORK_ERRORS, connection_route

DISCORD_URL = "https://discord.com"
BLOCKED_BY_CLOUDFLARE = 40333
REQUEST_SECONDS = 15

FAILURES = (discord.DiscordException, *NETWORK_ERRORS)


def point_library_at(url: str) -> None:
    """Set discord.py's REST and gateway addresses.

    It has no setting for them, so this holds for the whole process.
    """
    root = yarl.URL(url)
    discord.http.Route.BASE = str(root / "api/v10")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = root / "gateway"


class ForeignAnswer(aiohttp.ClientError):
    """An answer that is not Discord's own, or that gives no reason."""


def client_options(proxy: str | None, ca_file: str | None = None) -> dict[str, Any]:
    """Keywords for `discord.Client`. They hold for REST and the gateway alike."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # it joins no voice channel
    connector, http_proxy = connection_route(proxy, ca_file)
    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(_check_answer)
    return {"connector": connector, "proxy": http_proxy, "http_trace": trace}


async def _check_answer(
    _session: aiohttp.ClientSession, _context: SimpleNamespace, request: aiohttp.TraceRequestEndParams
) -> None:
    """Raise ForeignAnswer for an answer that is not Discord's.

    discord.py goes by the status alone, and would take a proxy's 401 for a rejected token.
    """
    response, status = request.response, request.response.status
    # A 413 is about the request, whoever sends it.
    if status in (HTTPStatus.SWITCHING_PROTOCOLS, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
        return
    try:
        answer = await response.json()
    except (aiohttp.ContentTypeError, ValueError):
        answer = None
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        # discord.py would sleep and try again: late previews, and a global lock that a time-out leaves shut.
        pause = response.headers.get("Retry-After", "")
        raise discord.RateLimited(float(pause) if pause.replace(".", "", 1).isdecimal() else 5.0)
    if status > HTTPStatus.INTERNAL_SERVER_ERROR:
        raise aiohttp.ClientError(f"status {status}")
    match answer:
        case None if status == HTTPStatus.NO_CONTENT and (
            request.method == "DELETE" or request.url.name in ("typing", "callback")
        ):
            return
        case {"id": _} | {"interaction": _} | {"user": _} | list() if 200 <= status < 300:
            return
        case {"code": int(code), "message": str()} if 400 <= status < 500 and code != BLOCKED_BY_CLOUDFLARE:
            return
    raise ForeignAnswer(
        f"an answer with status {status} that is not in Discord's form; is a proxy in the way?"
    )
