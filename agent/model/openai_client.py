"""Any server that speaks OpenAI's chat completions."""

from collections.abc import AsyncGenerator
from typing import Any

import openai
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI

from agent.model.client import CONNECT_SECONDS, THINKING_FIELD, Request, ServerError
from agent.model.providers import ModelSettings


class _ChatWithThinking(ChatOpenAI):
    """Keeps the thinking that ChatOpenAI drops, since a call may hide there."""

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], *args: Any, **kwargs: Any
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, *args, **kwargs)
        delta = (chunk.get("choices") or [{}])[0].get("delta") or {}
        if converted and (thinking := delta.get(THINKING_FIELD) or delta.get("reasoning")):
            converted.message.additional_kwargs[THINKING_FIELD] = str(thinking)
        return converted


class OpenAIClient:
    def __init__(self, settings: ModelSettings) -> None:
        async def key() -> str:
            return settings.api_key or "none"  # the library insists on one

        self._extra_fields = settings.preset.extra_fields
        self._limit_field = settings.preset.limit_field if settings.is_preset_host else "max_tokens"
        self._http = openai.DefaultAsyncHttpxClient(proxy=settings.proxy_in_use, trust_env=False)
        self._chat = _ChatWithThinking(
            model=settings.name,
            base_url=settings.url,
            api_key=key,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            stream_chunk_timeout=None,
            max_retries=0,
            openai_proxy=None,
            http_async_client=self._http,
        )

    async def stream(self, request: Request) -> AsyncGenerator[AIMessageChunk, None]:
        fields: dict[str, Any] = {"tools": list(request.tools)} if request.tools else {}
        body = {**self._extra_fields, self._limit_field: request.longest_answer}
        heard = False
        try:
            async for chunk in self._chat.astream(request.messages, extra_body=body, **fields):
                heard = True
                yield chunk
        except openai.APIConnectionError:
            raise ServerError(None, "the connection closed", connected=heard) from None
        except openai.APIError as error:
            text = error.body.get("message") if isinstance(error.body, dict) else None
            raise ServerError(getattr(error, "status_code", None), str(text or error.message)) from None
        except Exception as error:  # noqa: BLE001  # a broken stream surfaces as anything from its parsers
            raise ServerError(None, type(error).__name__) from None

    async def close(self) -> None:
        await self._http.aclose()
