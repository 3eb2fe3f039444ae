import asyncio
import json
import logging
import traceback
from contextlib import suppress
from dataclasses import replace

import pytest

from agent.model.breaker import PAUSE
from agent.model.failure import ModelFailure, ModelFault
from agent.model.form import Form
from agent.model.model import Model
from agent.model.prompt import Exchange
from agent.model.providers import PROVIDERS, ModelSettings
from tests.agent.model.turns import TOOLS, calls_in, noting, prompt, steps
from tests.fakes.model_server import HANG, Answer, call, form
from tests.fakes.ollama import FakeOllama
from tests.fakes.openai import FakeOpenAI
from tests.shared_data import SHARED, needs_shared

KEY = "sk-0123456789secret"


async def failure_of(model):
    with pytest.raises(ModelFailure) as caught:
        await model.respond(prompt(), TOOLS)
    return caught.value


def action(name, given):
    return json.dumps({"thought": "Hmm.", "action": name, "action_input": given})


async def test_words_arrive_as_they_are_written(connect, server):
    server.script("<think>They want a greeting.</think>Hello there. 你好！")
    previews = []
    answer = await (await connect(server)).respond(prompt(), TOOLS, noting(previews))
    assert answer.text == previews[-1] == "Hello there. 你好！"
    assert previews[0] == "Hello there."
    assert all(answer.text.startswith(preview) for preview in previews)


async def test_calls_get_new_ids_and_their_results_go_back(connect, server):
    server.default = Answer(calls=(("get_weather", {"city": "Oslo"}), ("get_time", {})))
    model = await connect(server)
    first = await model.respond(prompt(), TOOLS)
    second = await model.respond(prompt(steps=steps("3°C")), TOOLS)
    assert calls_in(first) == [("get_weather", {"place": "Oslo"}), ("get_time", {})]
    assert len({each["id"] for each in first.tool_calls + second.tool_calls}) == 4
    assert server.requests[1].tool_results == ["3°C"]


async def test_a_call_in_the_thinking_field_runs(connect, server):
    server.script(Answer(thinking='So: <tool_call>{"name": "get_time", "arguments": {}}</tool_call>'))
    assert calls_in(await (await connect(server)).respond(prompt(), TOOLS)) == [("get_time", {})]


async def test_the_start_of_the_prompt_never_changes(connect, server, clock):
    model = await connect(server)
    await model.respond(prompt(), TOOLS)
    clock.advance(hours=20)
    history = [Exchange("安", "嗨", "你好")]
    await model.respond(prompt("热吗", speaker="安", language="zh", now=clock(), history=history), TOOLS)
    first, second = server.requests
    assert (first["messages"][0], first["tools"]) == (second["messages"][0], second["tools"])
    assert second.question == "安: 热吗\n\n(Now: Wednesday 2026-01-14 22:00 UTC. Reply in Chinese.)"


async def test_ollama_is_given_its_limits(connect):
    server = FakeOllama()
    await (await connect(server, context_tokens=4096)).respond(prompt(), TOOLS)
    (request,) = server.requests
    assert request["think"] is False
    assert (request["options"]["num_ctx"], request["options"]["num_predict"]) == (4096, 512)


async def test_a_preset_turns_thinking_off_and_sends_its_key(connect):
    server = FakeOpenAI(key=KEY)
    await (await connect(server, provider="deepseek", api_key=KEY)).respond(prompt(), [])
    assert server.requests[0]["thinking"] == {"type": "disabled"}
    assert server.requests[0]["max_tokens"] == 1024


async def test_without_tool_support_the_json_protocol_takes_over(connect, server, caplog):
    server.supports_tools = False
    server.script(action("get_weather", {"place": "Oslo"}), action("answer", 'Cold. 很"冷" 🥶'))
    model, previews = await connect(server), []
    first = await model.respond(prompt(), TOOLS, noting(previews))
    assert (calls_in(first), previews) == ([("get_weather", {"place": "Oslo"})], [])

    second = await model.respond(prompt(steps=steps("3°C", "4°C")), TOOLS, noting(previews))
    assert second.text == 'Cold. 很"冷" 🥶'
    assert previews[0] == "Cold."
    assert all(second.text.startswith(preview) for preview in previews)

    assert [bool(request.tool_names) for request in server.requests] == [True, False, False]
    last = server.requests[-1]
    assert [message["role"] for message in last["messages"]] == ["system", "user", "assistant", "user"]
    assert "get_weather(place, when)" in last.contents("system")[0]
    assert "3°C" in last.question
    assert "4°C" in last.question
    (warning,) = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    assert ("--enable-auto-tool-choice and --tool-call-parser" in warning) == isinstance(server, FakeOpenAI)


async def test_a_call_that_the_server_cannot_parse_is_asked_for_another_way(connect):
    server = FakeOllama(Answer(error="XML syntax error on line 1"), action("get_time", "Oslo"))
    model = await connect(server)
    assert calls_in(await model.respond(prompt(), TOOLS)) == [("get_time", {"place": "Oslo"})]
    await model.respond(prompt(), TOOLS)
    assert [bool(request.tool_names) for request in server.requests] == [True, False, True]


async def test_failures_are_named_and_the_next_call_works(connect, server):
    model = await connect(server)
    for answer, fault in [
        (Answer(""), ModelFault.UNUSABLE),
        (Answer(thinking="Let me see", finish="length"), ModelFault.UNUSABLE),
        (Answer("Once upon a time.", finish=None), ModelFault.UNUSABLE),
        (Answer("Once upon a time.", error="runner died"), ModelFault.UNUSABLE),
        (Answer("Once upon a time.", drop=True), ModelFault.UNUSABLE),
        (Answer(raw=b"<html>Welcome</html>"), ModelFault.UNUSABLE),
        (Answer(raw=b""), ModelFault.UNUSABLE),
        (Answer(status=500, error="out of memory"), ModelFault.UNUSABLE),
        (Answer(status=503, error="loading"), ModelFault.UNREACHABLE),
        (Answer(status=404, raw=b"404 page not found"), ModelFault.UNREACHABLE),
        (Answer(status=429, error="slow down"), ModelFault.REFUSED),
    ]:
        server.script(answer)
        assert (await failure_of(model)).fault is fault, answer
        assert (await model.respond(prompt(), TOOLS)).text == "OK."


async def test_a_missing_model_is_named_with_the_fix(connect, server):
    server.models = set()
    failure = await failure_of(await connect(server))
    assert failure.fault is ModelFault.MISSING
    assert ("ollama pull tiny" if isinstance(server, FakeOllama) else "QINGYU_LLM_MODEL") in failure.hint


async def test_no_model_fails_at_once(clock):
    assert (await failure_of(Model(ModelSettings("none", "", ""), clock))).fault is ModelFault.OFF


async def test_a_server_that_was_down_is_used_as_soon_as_it_is_back(connect, server):
    model = await connect(server)
    await server.__aexit__()
    failure = await failure_of(model)
    assert failure.fault is ModelFault.UNREACHABLE
    assert server.url in failure.hint
    back = type(server)()
    back.port = server.port
    async with back:
        assert (await model.respond(prompt(), TOOLS)).text == "OK."


@pytest.mark.parametrize("status", [400, 401])
async def test_the_key_reaches_no_log_or_exception(connect, server, caplog, status):
    caplog.set_level(logging.DEBUG)
    server.script(Answer(status=status, error=f"bad key {KEY}"))
    failure = await failure_of(await connect(server, api_key=KEY))
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert failure.fault is ModelFault.REFUSED
    assert failure.__context__ is None
    assert KEY not in "".join(traceback.format_exception(failure)) + caplog.text


async def test_a_proxy_in_the_environment_is_not_used(connect, server, monkeypatch):
    async with FakeOllama() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        await (await connect(server)).respond(prompt(), TOOLS)
    assert (len(server.requests), proxy.requests) == (1, [])


async def test_a_remote_server_is_reached_through_the_proxy(connect, server):
    path = "" if isinstance(server, FakeOllama) else "/v1"
    async with type(server)() as proxy:
        model = await connect(server, url=f"http://models.example{path}", proxy=proxy.url)
        assert (await model.respond(prompt(), TOOLS)).text == "OK."
    assert proxy.requests[0].headers["Host"] == "models.example"


@pytest.mark.parametrize("name", ["gpt-5.4-mini", "gpt-5.4-pro", "gpt-5.3-codex"])
async def test_a_newer_openai_model_gets_tools_with_reasoning_off(connect, name):
    server = FakeOpenAI(call("get_time"), reasoning="must be off")
    model = await connect(server, name=name)
    assert calls_in(await model.respond(prompt(), TOOLS)) == [("get_time", {})]
    await model.respond(prompt(), TOOLS)
    assert [request.get("reasoning_effort") for request in server.requests] == [None, "none", "none"]


@pytest.mark.parametrize(("reasoning", "sent"), [("must be off", ["none"]), ("unknown", ["none", None])])
async def test_openai_is_asked_for_no_reasoning_unless_it_objects(connect, monkeypatch, reasoning, sent):
    server = FakeOpenAI(reasoning=reasoning)
    monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], url="http://127.0.0.1/v1"))
    assert (await (await connect(server)).respond(prompt(), TOOLS)).text == "OK."
    assert [request.get("reasoning_effort") for request in server.requests] == sent


async def test_a_loop_is_cut_short(connect, server):
    server.script(Answer("Well, " + "it is so very nice and " * 12, hang=True))
    assert "circles" in (await failure_of(await connect(server))).hint
    await server.until(lambda: server.active == 0)


async def test_on_text_can_stop_the_model(connect, server):
    async def enough(words):
        raise ModelFailure(ModelFault.UNUSABLE, words)

    server.script(Answer("One. Two.", hang=True))
    with pytest.raises(ModelFailure, match="One"):
        await (await connect(server)).respond(prompt(), TOOLS, enough)
    await server.until(lambda: server.active == 0)


async def test_calls_wait_for_a_free_slot(connect, server):
    server.script(*[Answer("Hello.", hang=True)] * 2)
    model = await connect(server, concurrency=2)
    turns = asyncio.gather(*(model.respond(prompt(), TOOLS) for _ in range(5)))
    await server.until(lambda: server.active >= 2)
    assert len(server.requests) == 2
    server.release()
    assert [answer.text for answer in await turns] == ["Hello."] * 2 + ["OK."] * 3
    assert server.most_active == 2


async def test_cancelling_stops_the_server_and_frees_the_slot(connect, server):
    server.script(Answer("Once upon", hang=True), call("get_time"))
    model = await connect(server)
    running, queued = (asyncio.create_task(model.respond(prompt(), TOOLS)) for _ in range(2))
    await server.until(lambda: server.active == 1)
    queued.cancel()
    running.cancel()
    await asyncio.wait([running, queued])
    assert running.cancelled()
    assert queued.cancelled()
    await server.until(lambda: server.active == 0)
    assert calls_in(await model.respond(prompt(), TOOLS)) == [("get_time", {})]


async def test_one_turn_waits_for_a_hanging_server_and_then_it_heals(connect, server, clock):
    server.script(HANG)
    model = await connect(server, timeout=0.3)
    failures = [*await asyncio.gather(*(failure_of(model) for _ in range(4))), await failure_of(model)]
    assert {failure.fault for failure in failures} == {ModelFault.LATE}
    assert len(server.requests) <= 1

    answer = None
    async with asyncio.timeout(60):
        while answer is None:  # on a busy machine the first probe may itself be late
            clock.now += PAUSE
            with suppress(ModelFailure):
                answer = await model.respond(prompt(), TOOLS)
            await asyncio.sleep(0)
    assert answer.text == "OK."


async def test_once_a_check_finds_the_server_back_turns_reach_it_too(connect, server):
    server.script(HANG)
    model = await connect(server, timeout=0.3)
    assert (await failure_of(model)).fault is ModelFault.LATE

    async with asyncio.timeout(60):
        while model.health.is_failing:  # on a busy machine a check may itself be late
            await model.check()

    assert (await model.respond(prompt(), TOOLS)).text == "OK."


@needs_shared
@pytest.mark.parametrize("name", ["01", "02", "03", "04", "05", "07", "08", "09", "10"])
async def test_replies_recorded_from_ollama(connect, name):
    (body,) = (SHARED / "recorded" / "ollama").glob(f"{name}-*.ndjson")
    meta = json.loads(body.with_suffix(".meta.json").read_text())
    recorded = Answer(raw=body.read_bytes(), status=meta["status"], drop=bool(meta["transport_error"]))
    model = await connect(FakeOllama(recorded, action("get_weather", "Paris")))
    if name in ("02", "03", "08"):
        assert calls_in(await model.respond(prompt(), TOOLS)) == [("get_weather", {"place": "Paris"})]
    else:
        assert (await failure_of(model)).fault is (
            ModelFault.MISSING if name == "04" else ModelFault.UNUSABLE
        )


@pytest.mark.parametrize("takes_schema", [True, False])
async def test_a_form_is_held_to_its_schema_where_the_server_can(connect, takes_schema):
    server = FakeOpenAI(takes_schema=takes_schema)
    server.forms.append(f"```json\n{form('time', 'Oslo')}\n```")
    request = Form("is Bo in Oslo up", ("Oslo",), (), frozenset()).request("en")
    assert (await (await connect(server)).fill(request))["place"] == "Oslo"
    assert server.form_requests[0]["response_format"]["json_schema"]["schema"] == request.schema
    assert ("response_format" in server.form_requests[-1]) is takes_schema


async def test_arguments_that_are_not_strings_stay_as_they_are(connect, server):
    schema = {"properties": {"roomName": {"type": "string"}, "levels": {"type": "array"}}}
    tool = {"type": "function", "function": {"name": "dim", "description": "Dims.", "parameters": schema}}
    server.script(call("dim", roomName="hall", levels=[1, 2]))
    answer = await (await connect(server)).respond(prompt(), [tool])
    assert calls_in(answer) == [("dim", {"roomName": "hall", "levels": [1, 2]})]


async def test_health_follows_the_latest_request(connect, server, clock):
    model = await connect(server)
    server.models = set()
    await model.check()
    assert model.health.is_failing and "no model tiny" in model.health.fault
    server.models = None
    await model.respond(prompt(), TOOLS)
    assert (model.health.is_failing, model.health.last_success) == (False, clock())
