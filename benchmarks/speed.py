"""Latency, throughput, growth and footprint of the real process, beside the two baselines."""

import asyncio
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from benchmarks.stage import ECHO, PLAIN_LOOP, QINGYU, on_stage
from benchmarks.table import Row, print_table
from tests.fakes import discord
from tests.fakes.model_server import Answer
from tests.live.ollama import WITH_TOOLS, Unavailable, real_ollama

PLACES = (
    *("Shanghai", "Beijing", "Toronto", "Paris", "Tokyo", "Berlin", "Madrid", "Cairo", "Nairobi", "Lima"),
    *("Oslo", "Lisbon", "Chengdu", "Seoul", "Chicago", "Mumbai", "Auckland", "Vienna", "Dublin", "Hanoi"),
)
WARM_UP = 40  # fills the caches and the chat's history


def ms(seconds):
    return f"{seconds * 1000:.1f} ms"


def p99(seconds):
    return quantiles(seconds, n=100)[98]


async def latency():
    medians = []
    for which, count in ((ECHO, 500), (QINGYU, 500), (PLAIN_LOOP, 30)):
        async with on_stage(which) as stage:
            # The plain loop slows as a chat grows, so it is given a new one each time.
            chats = range(1, 1000) if which is PLAIN_LOOP else (1,)
            medians.append(median((await stage.series(WARM_UP + count, chats))[WARM_UP:]))
    echo, ours, plain = medians
    value = f"{ms(ours)}, {ours / echo:.1f}× the echo's {ms(echo)} (plain loop: {plain / echo:.0f}×)"
    yield Row("Direct answer, warm cache, median", value, "at most 5× the echo", ours <= 5 * echo)

    measure = "The same with real Ollama and the 135M model"
    try:
        with real_ollama() as url:
            model = {"QINGYU_LLM_URL": url, "QINGYU_LLM_MODEL": WITH_TOOLS}
            async with on_stage(PLAIN_LOOP, **model) as stage:
                plain = median((await stage.series(8, range(1, 9), expected=""))[1:])
            async with on_stage(**model) as stage:
                ours = median((await stage.series(WARM_UP + 200))[WARM_UP:])
    except Unavailable as reason:
        yield Row(measure, f"NOT RUN: {reason}")
        return
    value = f"{ms(ours)}, {plain / ours:.0f}× faster than the plain loop's {plain:.1f} s"
    yield Row(measure, value, "at least 50×", plain >= 50 * ours)


async def beside_a_slow_model():
    async with on_stage() as stage:
        stage.model.default = Answer("".join(f"Chapter {n} began at sea. " for n in range(40)), pause=0.1)
        await stage.seconds_for("Tell me a joke", 99, expected="")  # loads the model's client
        idle = p99((await stage.series(WARM_UP + 1000))[WARM_UP:])
        for chat in range(100, 120):
            stage.telegram.say("Tell me a long story", chat)
        await stage.model.until(lambda: stage.model.active)
        busy = p99(await stage.series(1000))
        waiting = sum(stage.telegram.replies_to[chat].empty() for chat in range(100, 120))
    value = f"{ms(busy)}, {busy / idle:.1f}× its idle {ms(idle)} ({waiting} still waiting at the end)"
    yield Row(
        "Direct answer while 20 chats wait for a slow model, p99", value, "at most 3×", busy <= 3 * idle
    )


async def throughput():
    rates = []
    for which in (QINGYU, PLAIN_LOOP):
        async with on_stage(which) as stage:
            await stage.series(3)
            rates.append(await stage.turns_a_second(range(1000, 1200), turns=3))
    ours, plain = rates
    value = f"{ours:.0f} turns/s, {ours / plain:.1f}× the plain loop's {plain:.0f}"
    yield Row("200 chats at once, pacing off", value, "at least 3×", ours >= 3 * plain)


async def long_chat():
    async with on_stage() as stage:
        await stage.series(WARM_UP, chats=(2,))
        seconds = await stage.series(1000)
        await stage.bot.stop()
        size = sum(path.stat().st_size for path in stage.bot.state.glob("history.db*")) / 1000
    early, late = median(seconds[30:50]), median(seconds[-20:])
    value = f"{late / early:.2f}× ({ms(late)} against {ms(early)})"
    yield Row("Turn 1,000 against turn 40 in one chat", value, "at most 1.2×", late <= 1.2 * early)
    yield Row(
        "The history file then, with a second full chat", f"{size:.0f} kB", "200 kB a chat", size <= 200
    )


async def many_chats():
    readings = []
    async with on_stage() as stage:
        for first, last in ((0, 1000), (1000, 10_000)):
            for batch in range(first, last, 100):
                await stage.turns_a_second(range(batch + 1, batch + 101), turns=1)
            sample = random.Random(last).sample(range(1, last + 1), 500)
            readings.append((median(await stage.series(500, sample)), stage.megabytes))
    (few, small), (many, large) = readings
    measure = "10,000 chats against 1,000"
    yield Row(
        f"{measure}, a turn", f"{ms(many)} against {ms(few)}", "the same (within 10%)", many <= 1.1 * few
    )
    yield Row(
        f"{measure}, memory", f"{large:.0f} MB against {small:.0f} MB", "within 10%", large <= 1.1 * small
    )


async def weather_calls():
    """Spread over five real minutes, since it is the cache's clock that is measured."""
    chance = random.Random(1)
    forms = (
        "weather in {}",
        "will it rain in {} tomorrow",
        "/weather {} Saturday",
        "is it cold in {} tonight",
    )
    async with on_stage() as stage:
        started = time.monotonic()
        for number in range(1000):
            await asyncio.sleep(started + number * 0.3 - time.monotonic())
            place = chance.choice(PLACES)
            await stage.seconds_for(chance.choice(forms).format(place), number % 50 + 1, expected=place)
        calls, weight = len(stage.open_meteo.requests), stage.open_meteo.spent
    measure = "Open-Meteo calls for 1,000 questions on 20 places in 5 minutes"
    yield Row(measure, f"{calls}, weighing {weight:.0f}", "at most 40", calls <= 40)


async def footprint():
    async with (
        discord.FakeDiscord() as fake,
        on_stage(DISCORD_BOT_TOKEN=discord.TOKEN, QINGYU_DISCORD_URL=fake.url) as stage,
    ):
        await fake.logged_in()
        await stage.series(50)
        stage.model.default = "Hello."
        await stage.seconds_for("Tell me a joke", expected="Hello.")
        size = stage.megabytes
    yield Row(
        "Resident memory, both platforms, model in use, no chart", f"{size:.0f} MB", "150 MB", size <= 150
    )


async def starting():
    starts = {"ours": [], "plain": []}
    for _ in range(5):
        for name, which in (("ours", QINGYU), ("plain", PLAIN_LOOP)):
            async with on_stage(which) as stage:
                starts[name].append(stage.start_seconds)
    ours, plain = median(starts["ours"]), median(starts["plain"])
    value = f"{ours:.2f} s, {ours / plain:.2f}× the plain loop's {plain:.2f} s"
    yield Row("Start to first poll", value, "at most 1.5×", ours <= 1.5 * plain)
    seconds = median(_help_seconds() for _ in range(9))
    yield Row("`qingyu --help`", f"{seconds:.2f} s", "0.2 s", seconds <= 0.2)


def _help_seconds():
    started = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("qingyu"), "--help"], check=True, capture_output=True)
    return time.perf_counter() - started


PARTS = (latency, beside_a_slow_model, throughput, long_chat, many_chats, weather_calls, footprint, starting)


def measure(names=()) -> list[Row]:
    async def run():
        return [row for part in PARTS if not names or part.__name__ in names async for row in part()]

    return asyncio.run(run())


if __name__ == "__main__":
    print_table(measure(sys.argv[1:]))
