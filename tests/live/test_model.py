"""The model layer against a real Ollama. A 135M model says anything, so its opinions are not judged."""

from contextlib import suppress
from dataclasses import replace

import httpx
import pytest

from agent.model.failure import ModelFailure, ModelFault
from agent.model.model import Model
from agent.model.prompt import INSTRUCTIONS
from agent.model.providers import ModelSettings
from tests.agent.model.turns import TOOLS, calls_in, noting, prompt
from tests.live.ollama import CALLING, WITH_TOOLS
from tests.talk import Talk

pytestmark = pytest.mark.live
both_apis = pytest.mark.parametrize(("provider", "path"), [("ollama", ""), ("openai", "/v1")])


async def test_the_start_of_the_prompt_is_under_700_tokens(ollama_url, tmp_path, clock):
    async with Talk(tmp_path, clock) as talk:
        await talk.restart(QINGYU_NOTES_DIR=str(tmp_path))
        tools = talk.core.tools.toolbox.specs()
    request = {
        "model": WITH_TOOLS,
        "messages": [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": "Hi"}],
        "tools": tools,
        "options": {"num_predict": 1},
        "stream": False,
    }
    async with httpx.AsyncClient(timeout=100, trust_env=False) as http:
        count = (await http.post(f"{ollama_url}/api/chat", json=request)).json()["prompt_eval_count"]
    print(f"The start of the prompt is {count} tokens")
    assert 300 < count < 700  # fewer would mean that the tools were left out


async def usable_answers(settings, clock, questions, tools, on_text=None):
    """Many of the model's answers are refused, as they should be."""
    model, answers = Model(replace(settings, context_tokens=2048), clock), []
    for question in questions:
        with suppress(ModelFailure):
            answers.append(await model.respond(prompt(question), tools, on_text))
    await model.close()
    return answers


@both_apis
async def test_a_call_comes_back(ollama_url, provider, path, clock):
    cities = ("Oslo", "Paris", "Tokyo", "Cairo")
    settings = ModelSettings(provider, ollama_url + path, CALLING)
    answers = await usable_answers(
        settings, clock, [f"What is the weather in {c}?" for c in cities], TOOLS[:1]
    )
    calls = [call for answer in answers for call in calls_in(answer)]
    assert any(("get_weather", {"place": city}) in calls for city in cities), answers


@both_apis
async def test_words_are_streamed(ollama_url, provider, path, clock):
    settings, previews = ModelSettings(provider, ollama_url + path, WITH_TOOLS), []
    answers = await usable_answers(settings, clock, ["Hello!", "Who are you?"], [], noting(previews))
    assert any(answer.text.startswith(preview) for answer in answers for preview in previews)


@both_apis
async def test_a_missing_model_is_told_apart(ollama_url, provider, path, clock):
    model = Model(ModelSettings(provider, ollama_url + path, "absent"), clock)
    with pytest.raises(ModelFailure) as caught:
        await model.respond(prompt(), [])
    await model.close()
    assert caught.value.fault is ModelFault.MISSING
