from contextlib import AsyncExitStack

import pytest

from agent.model.model import Model
from agent.model.providers import ModelSettings
from tests.fakes.ollama import FakeOllama
from tests.fakes.openai import FakeOpenAI


@pytest.fixture
async def connect(clock):
    """Starts a fake server, and returns a Model that talks to it."""
    async with AsyncExitStack() as stack:

        async def connect(server, **options):
            await stack.enter_async_context(server)
            provider, path = ("ollama", "") if isinstance(server, FakeOllama) else ("openai", "/v1")
            defaults = {"provider": provider, "url": server.url + path, "name": "tiny"}
            model = Model(ModelSettings(**defaults | options), clock)
            stack.push_async_callback(model.close)
            return model

        yield connect


@pytest.fixture(params=[FakeOllama, FakeOpenAI], ids=["ollama", "openai"])
def server(request):
    return request.param()
