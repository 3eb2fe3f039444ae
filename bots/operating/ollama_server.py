"""Looking after an Ollama server: its version, a model's abilities, and downloading one."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
from tqdm import tqdm

from agent.model.client import CONNECT_SECONDS, NO_CONNECTION, ServerError, proxy_of, trusted
from agent.model.providers import ModelSettings
from bots.operating.refusal import Refusal

ANSWER_SECONDS = 10
PULL_SILENCE_SECONDS = 600  # checking a large download takes a while


class OllamaServer:
    """Every method raises ModelFailure, whose hint is the fix."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings

    async def version(self) -> tuple[int, ...]:
        async with self._request("GET", "version") as response:
            text = json.loads(await response.aread())["version"]
            return tuple(map(int, re.findall(r"\d+", text)[:3]))

    async def takes_tools(self) -> bool:
        async with self._request("POST", "show") as response:
            return "tools" in json.loads(await response.aread()).get("capabilities", ())

    async def pull(self) -> None:
        """Show one progress bar for all of the model's layers."""
        name = self._settings.name
        sizes: dict[str, int] = {}
        done: dict[str, int] = {}
        async with self._request("POST", "pull", PULL_SILENCE_SECONDS) as response:
            with tqdm(desc=name, unit="B", unit_scale=True) as bar:
                step = {}
                async for line in response.aiter_lines():
                    step = json.loads(line)
                    if layer := step.get("digest"):
                        sizes[layer], done[layer] = step.get("total", 0), step.get("completed", 0)
                        bar.total = sum(sizes.values())
                        bar.update(sum(done.values()) - bar.n)
        if step.get("status") != "success":
            cause = step.get("error", "it broke off")
            raise Refusal(f"The download failed: {cause}. `ollama pull {name}` carries on from there.")

    @asynccontextmanager
    async def _request(
        self, method: str, path: str, patience: float = ANSWER_SECONDS
    ) -> AsyncIterator[httpx.Response]:
        settings = self._settings
        client = httpx.AsyncClient(
            headers=settings.headers,
            timeout=httpx.Timeout(patience, connect=CONNECT_SECONDS),
            proxy=proxy_of(settings),
            verify=trusted(settings),
            trust_env=False,
        )
        body = {"model": settings.name} if method == "POST" else None
        try:
            async with client, client.stream(method, f"{settings.url}/api/{path}", json=body) as response:
                if not response.is_success:
                    await response.aread()
                    raise ServerError(response.status_code, response.text).explained(settings)
                yield response
        except (httpx.HTTPError, *NO_CONNECTION):
            raise ServerError(None, "", connected=False).explained(settings) from None
        except (ValueError, KeyError, TypeError):  # some other web server
            raise ServerError(404, "").explained(settings) from None
