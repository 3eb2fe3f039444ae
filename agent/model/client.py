"""What the two model APIs have in common, and what their errors mean for the operator."""

import re
import ssl
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any, Protocol
from urllib.parse import urlsplit

import httpx
from langchain_core.messages import AIMessageChunk, BaseMessage
from socksio import SOCKSError

from agent.languages.locale import translatable
from agent.model.calls import ToolSpec
from agent.model.failure import ModelFailure, ModelFault
from agent.model.providers import Api, ModelSettings

CONNECT_SECONDS = 5.0
TIMEOUT = httpx.Timeout(None, connect=CONNECT_SECONDS)  # `Model` times the silences
NO_CONNECTION = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, SOCKSError)
THINKING_FIELD = "reasoning_content"  # among a chunk's additional_kwargs

_NO_TOOLS = re.compile(
    r"(?=.*(?:tool|function.?call))(?=.*(?:support|requires|not enabled|not permitted|unrecognized))",
    re.IGNORECASE | re.DOTALL,
)
_BAD_CALL = re.compile(r"XML syntax|pars\w+ .*tool.?call|tool.?call.*pars|^EOF$", re.IGNORECASE)
# Zhipu words its errors in Chinese, whoever is asking.
_NO_MODEL = re.compile(r"model.*(?:not exist|not found)|(?:unknown|invalid) model|模型不存在", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    messages: Sequence[BaseMessage]
    longest_answer: int  # in tokens
    tools: Sequence[ToolSpec] = ()
    schema: Mapping[str, Any] | None = None  # the shape of the answer, where the server can enforce one
    is_form: bool = False  # the answer is one object of `schema`, and should not vary


def trusted(settings: ModelSettings) -> ssl.SSLContext:
    """The certificate authorities to trust, whatever the environment says."""
    return _authorities(settings.ca_file)


@cache
def _authorities(ca_file: str | None) -> ssl.SSLContext:
    return (
        ssl.create_default_context(cafile=ca_file) if ca_file else httpx.create_ssl_context(trust_env=False)
    )


def proxy_of(settings: ModelSettings) -> httpx.Proxy | None:
    """The proxy for the client. An HTTPS proxy's own certificate is checked against the same authorities."""
    if not settings.proxy:
        return None
    is_secure = settings.proxy.startswith("https")
    return httpx.Proxy(settings.proxy, ssl_context=trusted(settings) if is_secure else None)


class Trouble(Enum):
    NO_CONNECTION = auto()
    NO_TOOL_SUPPORT = auto()
    MALFORMED_CALL = auto()
    OTHER = auto()


class ServerError(Exception):
    """A failed request to the model's server.

    `status` is None when the answer broke off or never began. `text` may hold secrets.
    """

    def __init__(self, status: int | None, text: str, *, connected: bool = True) -> None:
        super().__init__(status)
        self.status = status
        self.text = text
        self.connected = connected

    @property
    def trouble(self) -> Trouble:
        if not self.connected or self.status in (502, 503, 504):
            return Trouble.NO_CONNECTION
        if self.status and _NO_TOOLS.match(self.text):
            return Trouble.NO_TOOL_SUPPORT
        return Trouble.MALFORMED_CALL if _BAD_CALL.search(self.text) else Trouble.OTHER

    def explained(self, settings: ModelSettings) -> ModelFailure:
        url, is_ollama = settings.shown_url, settings.preset.api is Api.OLLAMA
        if self.trouble is Trouble.NO_CONNECTION:
            cure = (
                translatable("Start Ollama (https://ollama.com), or correct QINGYU_LLM_URL.")
                if is_ollama
                else translatable("Check the server and the network, or correct QINGYU_LLM_URL.")
            )
            return ModelFailure(ModelFault.UNREACHABLE, f"No model server answers at {url}.", cure)
        if self.status in (401, 403):
            variables = " or ".join(filter(None, ("QINGYU_LLM_API_KEY", settings.preset.key_variable)))
            cause, cure = f"{url} refused the key ({self.status}).", translatable("Check {variables}.")
            return ModelFailure(ModelFault.REFUSED, cause, cure, variables=variables)
        if self.status and _NO_MODEL.search(self.text):
            cure = (
                translatable("Run `ollama pull {model}`.")
                if is_ollama
                else translatable("Set QINGYU_LLM_MODEL to one that it has.")
            )
            cause = f"{url} has no model {settings.name}."
            return ModelFailure(ModelFault.MISSING, cause, cure, model=settings.name)
        if self.status in (404, 405):
            cure = (
                translatable("QINGYU_LLM_URL has no /v1 for Ollama.")
                if is_ollama
                else translatable("QINGYU_LLM_URL usually ends in /v1.")
            )
            return ModelFailure(ModelFault.UNREACHABLE, f"{url} is no model API.", cure)
        if self.trouble is Trouble.MALFORMED_CALL:
            return ModelFailure(ModelFault.UNUSABLE, "The server could not read the model's tool call.")
        fault = ModelFault.REFUSED if self.status and self.status < 500 else ModelFault.UNUSABLE
        what = f"answered {self.status}" if self.status else "broke off its answer"
        return ModelFailure(fault, f"{url} {what}: {self._excerpt(settings)}")

    def _excerpt(self, settings: ModelSettings) -> str:
        text = self.text
        for secret in filter(None, (settings.api_key, urlsplit(settings.url).password)):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:200]


class Client(Protocol):
    def stream(self, request: Request) -> AsyncGenerator[AIMessageChunk, None]:
        """Raises ServerError."""

    async def close(self) -> None: ...
