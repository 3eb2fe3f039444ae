"""Ollama's own API, which unlike its /v1 lets us set the context and turn thinking off."""

import os
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

import httpx
from langchain_core.messages import AIMessageChunk

from agent.model.client import NO_CONNECTION, TIMEOUT, Request, ServerError, proxy_of, trusted
from agent.model.providers import ModelSettings


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    environ = os.environ  # noqa: TID251
    before = {name: environ[name] for name in values if name in environ}
    environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del environ[name]
        environ.update(before)


# On import the library builds a client, which we never use, from these variables. A bad value would raise,
# and without a folder to look for certificates in, it would load a megabyte of them.
with _environment(no_proxy="*", SSL_CERT_FILE="", SSL_CERT_DIR=os.devnull, OLLAMA_HOST=""):
    from langchain_ollama import ChatOllama
    from ollama import ResponseError

# As Qwen advises without thinking: greedy sampling makes small models loop.
_SAMPLING = {"temperature": 0.7, "top_p": 0.8, "top_k": 20}


class OllamaClient:
    def __init__(self, settings: ModelSettings) -> None:
        self._options = {**_SAMPLING, "num_ctx": settings.context_tokens}
        authorities = trusted(settings)
        self._transport = httpx.AsyncHTTPTransport(
            proxy=proxy_of(settings), verify=authorities, trust_env=False
        )
        self._chat = ChatOllama(
            model=settings.name,
            base_url=settings.url,
            reasoning=True,  # hands over any thinking, where a call may hide; `think` below asks for none
            client_kwargs={
                "headers": settings.headers,
                "timeout": TIMEOUT,
                "verify": authorities,
                "trust_env": False,
            },
            async_client_kwargs={"transport": self._transport},
        )

    async def stream(self, request: Request) -> AsyncGenerator[AIMessageChunk, None]:
        options = {**self._options, "num_predict": request.longest_answer}
        if request.is_form:
            options["temperature"] = 0
        try:
            async for chunk in self._chat.astream(
                request.messages,
                tools=list(request.tools),
                format=request.schema,
                options=options,
                think=False,
            ):
                yield chunk
        except ResponseError as error:
            raise ServerError(
                error.status_code if error.status_code > 0 else None, str(error.error)
            ) from None
        except NO_CONNECTION:
            raise ServerError(None, "", connected=False) from None
        except Exception as error:  # noqa: BLE001  # a broken stream surfaces as anything from its parsers
            raise ServerError(None, type(error).__name__) from None

    async def close(self) -> None:
        await self._transport.aclose()
