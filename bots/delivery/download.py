"""Fetches a voice note from a platform's link, which may hold a token and so is never logged."""

import logging
from http import HTTPStatus

from agent.chat import MAX_VOICE_BYTES, Notice
from bots.delivery.adapter import TryLater, Unheard
from bots.delivery.network import NETWORK_ERRORS, open_session

log = logging.getLogger(__name__)

DOWNLOAD_SECONDS = 20
_GONE = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)  # deleted, or the link expired


async def fetch_audio(url: str, proxy: str | None, ca_file: str | None) -> bytes:
    """`Adapter.download` for a link."""
    audio = bytearray()
    try:
        async with open_session(proxy, ca_file, DOWNLOAD_SECONDS) as session, session.get(url) as response:
            if response.status in _GONE:
                raise Unheard(Notice.VOICE_NOT_FETCHED, f"its download got status {response.status}")
            response.raise_for_status()
            while len(audio) <= MAX_VOICE_BYTES and (piece := await response.content.readany()):
                audio += piece
    except NETWORK_ERRORS as error:
        log.warning("The download of a voice note failed (%s).", type(error).__name__)
        raise TryLater from None
    return bytes(audio)
