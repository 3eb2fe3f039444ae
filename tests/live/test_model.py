"""The model layer against a real Ollama. A 135M model says anything, so its opinions are not judged."""

import httpx
import pytest

from agent.model.failure import ModelFailure, ModelFault
from agent.model.model import Model
from agent.model.prompt import INSTRUCTIONS
from agent.model.providers import ModelSettings
from agent.tools import tool_specs
from tests.agent.model.turns import TOOLS, calls_in, prompt
from tests.live.ollama import CALLING, WITH_TOOLS

pytestmark = pytest.mark.live
both_apis = pytest.mark.parametrize(("provider", "path"), [("ollama", ""), ("openai", "/v1")])


def test_the_start_of_the_prompt_is_under_700_tokens(ollama_url):
    request = {
        "model": WITH_TOOLS,
        "messages": [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": "Hi"}],
        "tools": tool_specs(with_notes=True),
        "options": {"num_predict": 1},
        "stream": False,
    }
    count = httpx.post(f"{ollama_url}/api/chat", json=request, timeout=100).json()["prompt_eval_count"]
    print(f"The start of the prompt is {count} tokens")
    assert 300 < count < 700  # fewer would mean that the tools were left out


@both_apis
async def test_a_call_comes_back_through_the_servers_own_parser(ollama_url, provider, path, clock):
    model = Model(ModelSettings(provider, ollama_url + path, CALLING), clock)
    answer = await model.respond(prompt("What is the weather in Oslo?"), TOOLS)
    await model.close()
    assert calls_in(answer) == [("get_weather", {"place": "Oslo"})]


@both_apis
async def test_a_missing_model_is_told_apart(ollama_url, provider, path, clock):
    model = Model(ModelSettings(provider, ollama_url + path, "absent"), clock)
    with pytest.raises(ModelFailure) as caught:
        await model.respond(prompt(), [])
    await model.close()
    assert caught.value.fault is ModelFault.MISSING
