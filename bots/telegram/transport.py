"""python-telegram-bot's requests over aiohttp. Its default, httpx, took two thirds of a delivery's CPU."""

import json
from http import HTTPStatus
from typing import Any

import aiohttp
from telegram.error import BadRequest, NetworkError
from telegram.request import BaseRequest, RequestData

from bots.delivery.network import connection_route

UPLOAD_SECONDS = 30.0
# For the methods whose result is read: a field that it has, or that each of its items has.
_RESULT_FIELD = {
    "getMe": "id",
    "getChatMember": "status",
    "sendMessage": "message_id",
    "sendPhoto": "message_id",
}
_ITEM_FIELD = {"getUpdates": "update_id", "getChatAdministrators": "status"}


class NoVerdict(NetworkError):
    """An answer that is not Telegram's own, or that gives no reason."""


class TooLarge(BadRequest):
    """A 413 is about the request, whoever sends it."""


def _check_answer(method: str, status: int, payload: bytes) -> None:
    """Raise for an answer that is not Telegram's verdict.

    python-telegram-bot goes by the status alone, and would take a proxy's 403 for a blocked bot.
    """
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        raise TooLarge("The request is too large")
    if status > HTTPStatus.INTERNAL_SERVER_ERROR:
        raise NetworkError(f"status {status}")
    try:
        answer = json.loads(payload)
    except ValueError:
        answer = None
    match answer:
        case {"ok": True, "result": result} if status == HTTPStatus.OK and _is_result_of(method, result):
            return
        case {"ok": False, "error_code": code, "description": str()} if code == status and 400 <= code < 500:
            return
    raise NoVerdict(
        f"an answer with status {status} that is not in the Bot API's form; is a proxy in the way?"
    )


def _is_result_of(method: str, result: object) -> bool:
    if field := _ITEM_FIELD.get(method):
        return isinstance(result, list) and all(isinstance(item, dict) and field in item for item in result)
    if field := _RESULT_FIELD.get(method):
        return isinstance(result, dict) and field in result
    return result is not None


def _body(request: RequestData) -> aiohttp.Payload:
    if not request.contains_files:
        text = request.url_encoded_parameters()
        return aiohttp.StringPayload(text, content_type="application/x-www-form-urlencoded")
    form = aiohttp.FormData(request.json_parameters)
    for name, (filename, content, kind) in request.multipart_data.items():
        form.add_field(name, content, filename=filename, content_type=kind)
    return form()


class Transport(BaseRequest):
    def __init__(self, proxy: str | None, ca_file: str | None, timeout: float) -> None:
        self._proxy = proxy
        self._ca_file = ca_file
        self._timeout = timeout
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return self._timeout

    async def initialize(self) -> None:
        self._open_session()

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        """One deadline covers the whole request, so a connection that trickles cannot hold it either."""
        request_data = request_data or RequestData()
        seconds = (read_timeout or self._timeout) + (UPLOAD_SECONDS if request_data.contains_files else 0)
        deadline = aiohttp.ClientTimeout(total=seconds, connect=self._timeout)
        try:
            async with self._open_session().request(
                method, url, data=_body(request_data), timeout=deadline, allow_redirects=False
            ) as response:
                status, payload = response.status, await response.read()
        except (aiohttp.ClientError, OSError) as error:
            # The text of the others can hold the URL, and so the token.
            cause = str(error) if isinstance(error, aiohttp.ClientConnectorError) else type(error).__name__
            raise NetworkError(cause) from None
        _check_answer(url.rpartition("/")[2], status, payload)
        return status, payload

    def _open_session(self) -> aiohttp.ClientSession:
        if self._session is None:
            connector, proxy = connection_route(self._proxy, self._ca_file)
            self._session = aiohttp.ClientSession(
                connector=connector, proxy=proxy, cookie_jar=aiohttp.DummyCookieJar()
            )
        return self._session
