"""The language model, whichever it is: clean words or well-formed tool calls, else a named failure."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, SystemMessage

from agent.domain.health import SourceHealth
from agent.domain.period import Clock
from agent.languages.locale import translatable
from agent.model import json_protocol
from agent.model.breaker import Breaker
from agent.model.calls import ToolSpec
from agent.model.client import Client, Request, ServerError, Trouble
from agent.model.draft import LONGEST_ANSWER, Draft
from agent.model.failure import ModelFailure, ModelFault
from agent.model.prompt import INSTRUCTIONS, Prompt, conversation, estimate_tokens
from agent.model.providers import Api, ModelSettings
from agent.model.recovery import json_objects
from agent.model.words import without_thinking

log = logging.getLogger(__name__)

OnText = Callable[[str], Awaitable[None]]
Returned = TypeVar("Returned")

_NOTICEABLE = 1.0  # seconds; a shorter wait is not worth sparing a turn
_ONE_TOKEN = Request([HumanMessage("Hi")], longest_answer=1)


def _new_client(settings: ModelSettings) -> Client:
    """Imported here, so that a command which asks no model does not wait for its library."""
    if settings.preset.api is Api.OLLAMA:
        from agent.model.ollama_client import OllamaClient

        return OllamaClient(settings)
    from agent.model.openai_client import OpenAIClient

    return OpenAIClient(settings)


class Model:
    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        self._settings = settings
        self._client: Client | None = None
        self._loading = asyncio.Lock()
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._breaker = Breaker(clock, self._probe, patience=_NOTICEABLE)
        self._has_tool_support = True
        self._clock = clock
        self.health = SourceHealth("model")

    @property
    def is_off(self) -> bool:
        return self._settings.preset.api is None

    async def respond(
        self, prompt: Prompt, tools: Sequence[ToolSpec], on_text: OnText | None = None
    ) -> AIMessage:
        """Words, or calls if `tools` allows any. Raises ModelFailure.

        Around the end of each sentence, `on_text` gets all words so far. It may raise to stop the model.
        """
        return await self._in_turn(lambda: self._respond(prompt, tools, on_text))

    async def fill(self, form: Request) -> Mapping[str, Any]:
        """The form's values, unchecked; none if the answer holds no object. Raises ModelFailure."""
        return await self._in_turn(lambda: self._fill(form))

    async def check(self) -> None:
        """Brings `health` up to date by asking for one token."""
        if not self.is_off:
            with suppress(ModelFailure):
                async with self._slots:
                    await self._noted(self._fill(_ONE_TOKEN))
                self._breaker.reset()

    async def prepare(self) -> None:
        """Loads the client. A service does so before it takes messages, since an import slows every chat."""
        async with self._loading:
            if self._client is None and not self.is_off:
                self._client = await asyncio.to_thread(_new_client, self._settings)

    async def close(self) -> None:
        await self._breaker.close()
        if self._client:
            await self._client.close()

    async def _in_turn(self, ask: Callable[[], Awaitable[Returned]]) -> Returned:
        if self.is_off:
            raise ModelFailure(ModelFault.OFF, "No model is in use: QINGYU_LLM_PROVIDER is none.")
        await self._breaker.admit()
        async with self._slots:
            self._breaker.check()
            return await self._noted(ask())

    async def _noted(self, asking: Awaitable[Returned]) -> Returned:
        """Records in `health` whether the server answered, even if its answer was of no use."""
        try:
            returned = await asking
        except ServerError as error:
            failure = error.explained(self._settings)
        except ModelFailure as error:
            failure = error
        else:
            self.health = replace(self.health, last_success=self._clock(), is_failing=False)
            return returned
        if failure.fault is ModelFault.UNUSABLE:
            self.health = replace(self.health, last_success=self._clock(), is_failing=False)
        else:
            self.health = replace(
                self.health,
                last_fault=self._clock(),
                fault=failure.cause,
                cure=failure.cure,
                cure_fields=failure.fields,
                is_failing=True,
            )
        raise failure  # out here it carries no link to the server's own words

    async def _fill(self, form: Request) -> Mapping[str, Any]:
        text = ""
        async with aclosing(self._stream(form)) as chunks:
            async for chunk in chunks:
                text += chunk.text
                if len(text) > LONGEST_ANSWER:
                    break
        return next(json_objects(without_thinking(text)), {})

    async def _respond(self, prompt: Prompt, tools: Sequence[ToolSpec], on_text: OnText | None) -> AIMessage:
        if self._has_tool_support:
            try:
                return await self._answer(self._native(prompt, tools), Draft(prompt, tools), on_text)
            except ServerError as error:
                if error.trouble is Trouble.NO_TOOL_SUPPORT:
                    self._give_up_tool_support()
                elif error.trouble is not Trouble.MALFORMED_CALL:  # the same request would fail alike
                    raise
        return await self._answer(self._prompted(prompt, tools), Draft(prompt, tools), on_text)

    def _give_up_tool_support(self) -> None:
        if self._has_tool_support:
            log.warning("%s", self._settings.no_tools_notice)
        self._has_tool_support = False

    def _conversation(self, prompt: Prompt, start: str) -> list[BaseMessage]:
        room = self._settings.context_tokens - self._settings.answer_tokens - estimate_tokens(start)
        return conversation(prompt, room)

    def _longest_answer(self, prompt: Prompt) -> int:
        """A card that is ready should not wait long for the words above it."""
        return self._settings.answer_tokens // (3 if prompt.steps else 1)

    def _native(self, prompt: Prompt, tools: Sequence[ToolSpec]) -> Request:
        messages = self._conversation(prompt, INSTRUCTIONS + json.dumps(tools, ensure_ascii=False))
        return Request([SystemMessage(INSTRUCTIONS), *messages], self._longest_answer(prompt), tools)

    def _prompted(self, prompt: Prompt, tools: Sequence[ToolSpec]) -> Request:
        start = f"{INSTRUCTIONS}\n\n{json_protocol.instructions(tools)}"
        messages = [SystemMessage(start), *json_protocol.rewritten(self._conversation(prompt, start))]
        return Request(messages, self._longest_answer(prompt), schema=json_protocol.schema(tools))

    async def _answer(self, request: Request, draft: Draft, on_text: OnText | None) -> AIMessage:
        shown = ""
        async with aclosing(self._stream(request)) as chunks:
            async for chunk in chunks:
                draft.add(chunk)
                if draft.should_stop:
                    break
                if (preview := draft.next_preview()) not in ("", shown) and on_text:
                    await on_text(shown := preview)
        return draft.finished()

    async def _stream(self, request: Request) -> AsyncGenerator[AIMessageChunk, None]:
        """The server's chunks. Trips the breaker if it keeps us waiting and then fails."""
        await self.prepare()
        assert self._client
        loop = asyncio.get_running_loop()
        began = loop.time()
        try:
            async with aclosing(self._client.stream(request)) as chunks:
                while True:
                    async with asyncio.timeout(self._settings.timeout):
                        chunk = await anext(chunks, None)
                    if chunk is None:
                        return
                    yield chunk
                    await asyncio.sleep(0)  # chunks that have already arrived would not let other chats run
        except TimeoutError:
            self._breaker.trip(self._lateness())
            raise self._lateness() from None
        except ServerError as error:
            if error.trouble is Trouble.NO_CONNECTION and loop.time() - began > _NOTICEABLE:
                self._breaker.trip(error.explained(self._settings))
            raise

    def _lateness(self) -> ModelFailure:
        url, seconds = self._settings.shown_url, self._settings.timeout
        cure = translatable("Restart it, choose a smaller model, or raise QINGYU_LLM_TIMEOUT.")
        return ModelFailure(ModelFault.LATE, f"The model server at {url} was silent for {seconds:g} s.", cure)

    async def _probe(self) -> None:
        """Ask for one token to see whether the server is back. A refusal also shows that it is."""
        try:
            async for _ in self._stream(_ONE_TOKEN):
                pass
        except ServerError as error:
            if error.trouble is Trouble.NO_CONNECTION:
                raise error.explained(self._settings) from None
