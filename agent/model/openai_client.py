"""Any server that speaks OpenAI's chat completions.

One streamed POST is all that is needed, so it is made with httpx. OpenAI's own library takes most of a
second to import, reads the environment, and under LangChain moves some models to another API.
"""

import json
from collections.abc import AsyncGenerator, Mapping
from typing import Any

import httpx
from langchain_core.messages import AIMessageChunk, convert_to_openai_messages
from langchain_core.messages.tool import tool_call_chunk

from agent.model.client import NO_CONNECTION, THINKING_FIELD, TIMEOUT, Request, ServerError, proxy_of, trusted
from agent.model.providers import ModelSettings


class OpenAIClient:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._http = httpx.AsyncClient(
            base_url=settings.url,
            headers=settings.headers,
            proxy=proxy_of(settings),
            verify=trusted(settings),
            timeout=TIMEOUT,
            trust_env=False,
        )
        # OpenAI's newer models take tools only with reasoning off, and its older ones refuse to be told so.
        self._turns_reasoning_off = settings.provider == "openai" and settings.is_preset_host
        self._takes_schema = True

    async def stream(self, request: Request) -> AsyncGenerator[AIMessageChunk, None]:
        try:
            response = await self._accepted(request)
            try:
                async for line in response.aiter_lines():
                    if line.startswith("data:") and (data := line[5:].strip()) not in ("", "[DONE]"):
                        yield _chunk(json.loads(data))
            finally:
                await response.aclose()
        except NO_CONNECTION:
            raise ServerError(None, "", connected=False) from None
        except ServerError:
            raise
        except Exception as error:  # noqa: BLE001  # a broken stream or proxy surfaces as anything
            raise ServerError(None, type(error).__name__) from None

    async def close(self) -> None:
        await self._http.aclose()

    async def _accepted(self, request: Request) -> httpx.Response:
        """The open response. A refusal that names an optional field is tried again the other way."""
        has_switched = False
        while True:
            body = self._body(request)
            post = self._http.build_request("POST", "chat/completions", json=body)
            response = await self._http.send(post, stream=True)
            if response.is_success:
                return response
            await response.aread()
            text, is_about_fields = _complaint(response), response.status_code in (400, 422)
            if is_about_fields and "reasoning_effort" in text and not has_switched:
                self._turns_reasoning_off, has_switched = "reasoning_effort" not in body, True
            elif is_about_fields and "response_format" in body and ("format" in text or "schema" in text):
                self._takes_schema = False
            else:
                raise ServerError(response.status_code, text)

    def _body(self, request: Request) -> dict[str, Any]:
        settings = self._settings
        body = {
            "model": settings.name,
            "messages": convert_to_openai_messages(request.messages),
            "stream": True,
            settings.preset.limit_field if settings.is_preset_host else "max_tokens": request.longest_answer,
            **settings.preset.extra_fields,
        }
        if request.tools:
            body["tools"] = list(request.tools)
        if self._turns_reasoning_off:
            body["reasoning_effort"] = "none"
        if request.is_form and self._takes_schema:
            form = {"name": "form", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        if request.is_form and not settings.is_preset_host:  # some hosted models refuse any temperature
            body["temperature"] = 0
        return body


def _complaint(response: httpx.Response) -> str:
    try:
        return _error_text(response.json())
    except (ValueError, AttributeError):
        return response.text


def _error_text(body: Mapping[str, Any]) -> str:
    error = body.get("error") or body
    return str(error.get("message", error) if isinstance(error, dict) else error)


def _chunk(event: Mapping[str, Any]) -> AIMessageChunk:
    if event.get("error"):
        raise ServerError(None, _error_text(event))
    choice = (event.get("choices") or [{}])[0]
    delta = choice.get("delta") or {}
    calls = [(call, call.get("function") or {}) for call in delta.get("tool_calls") or ()]
    return AIMessageChunk(
        content=delta.get("content") or "",
        additional_kwargs={THINKING_FIELD: str(delta.get(THINKING_FIELD) or delta.get("reasoning") or "")},
        response_metadata={"finish_reason": choice.get("finish_reason")},
        tool_call_chunks=[
            tool_call_chunk(
                name=part.get("name"), args=part.get("arguments"), id=call.get("id"), index=call.get("index")
            )
            for call, part in calls
        ],
    )
