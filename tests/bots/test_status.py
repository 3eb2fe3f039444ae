"""/status, and what owners are told of outages."""

import pytest

from tests.fakes.model_server import HANG
from tests.fakes.ollama import FakeOllama
from tests.fakes.telegram import ANN
from tests.simulation import Simulation


@pytest.fixture
async def ollama():
    async with FakeOllama(default="Hello.") as ollama:
        yield ollama


@pytest.fixture
async def bot(tmp_path, clock, ollama):
    model = {"QINGYU_LLM_PROVIDER": "ollama", "QINGYU_LLM_URL": ollama.url}
    async with Simulation(tmp_path, clock, QINGYU_OWNER=f"telegram:{ANN}", **model) as bot:
        yield bot


async def told_within(bot, minutes, **who):
    await bot.ask("/time", **who)  # so the adapter has signed in
    before = len(bot.telegram.sent)
    for _ in range(minutes // 2):
        bot.clock.advance(minutes=2)
        await bot.service.outage_notices.look()
        await bot.settle()
    return [sent.text for sent in bot.telegram.sent[before:]]


async def test_status_leads_with_what_is_wrong_and_gives_its_cure(bot, ollama):
    well = await bot.ask("/status")
    assert well.startswith("No faults.")
    for line in ("Model: working", "Open-Meteo", "of 10000 weather calls", "Backlog: 0 waiting", "Telegram"):
        assert line in well

    ollama.models = set()
    headline, state, cure, *_ = (await bot.ask("运行状态")).splitlines()
    assert (headline, state) == ("需要处理：模型", "❌ 模型：故障")
    assert "ollama pull" in cure
    assert cure.startswith("请运行")


async def test_a_model_that_hangs_is_not_called_well(bot, ollama, monkeypatch):
    await bot.ask("/status")
    monkeypatch.setattr("agent.commands.status.PROBE_SECONDS", 0.05)
    ollama.script(HANG)
    assert (await bot.ask("/status")).startswith("Needs attention: Model")
    ollama.release()


async def test_an_outage_is_told_once_and_its_end_once_across_restarts(bot, ollama):
    models, ollama.models = ollama.models, set()
    assert await told_within(bot, 8) == []
    await bot.restart()
    [broken] = await told_within(bot, 20)
    assert "Model has been failing for 10 minutes" in broken and "ollama pull" in broken
    await bot.restart()
    assert await told_within(bot, 20) == []

    ollama.models = models
    await bot.restart()
    assert await told_within(bot, 20) == ["✅ Model is working again."]
    asked = len(ollama.requests), len(bot.open_meteo.requests)
    assert await told_within(bot, 20) == []
    assert (len(ollama.requests), len(bot.open_meteo.requests)) == asked


async def test_short_faults_are_not_told_and_one_that_comes_and_goes_is_told_once(bot, ollama):
    models, told = ollama.models, []
    for down, up in ((6, 2), (6, 2), (14, 2), (14, 2), (2, 8)):
        ollama.models = set()
        await bot.ask("tell me a story")
        told.append(await told_within(bot, down))
        ollama.models = models
        told[-1] += await told_within(bot, up)
    assert [[text[0] for text in texts] for texts in told] == [[], [], ["⚠"], [], ["✅"]]


async def test_a_spent_quota_is_told_in_the_language_of_the_owners_last_command(bot):
    await bot.restart(QINGYU_WEATHER_QUOTA="3")
    await bot.ask("/weather Paris", language="zh")
    told = await told_within(bot, 14, language="zh")
    assert any("配额：故障已持续" in text and "QINGYU_WEATHER_QUOTA" in text for text in told), told
