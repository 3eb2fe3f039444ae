"""Every client, through a proxy that alone knows the servers' names, and with a private authority."""

import shutil
from contextlib import asynccontextmanager

import pytest

from tests.clock import START
from tests.fakes import discord, telegram
from tests.fakes.openai import FakeOpenAI
from tests.fakes.proxy import TunnelProxy, make_certificates
from tests.process import Qingyu

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl")

HOSTS = {
    kind: f"{kind.lower()}.qingyu.test" for kind in ("TELEGRAM", "DISCORD", "LLM", "WEATHER", "GEOCODING")
}
SERVING = {
    "TELEGRAM_BOT_TOKEN": telegram.TOKEN,
    "DISCORD_BOT_TOKEN": discord.TOKEN,
    "QINGYU_ALLOW": "*",
    "QINGYU_PACING": "false",
} | {f"QINGYU_{kind}_URL": f"https://{host}" for kind, host in HOSTS.items()}


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"), HOSTS.values())


@pytest.fixture
def proxied(world, certificates):
    @asynccontextmanager
    async def proxied(scheme, model=world.ollama):
        fakes = (world.telegram, world.discord, model, world.open_meteo, world.open_meteo)
        ports = {host: fake.port for host, fake in zip(HOSTS.values(), fakes, strict=True)}
        async with TunnelProxy(scheme, ports, certificates[1]) as proxy:
            yield proxy

    return proxied


@pytest.mark.parametrize(
    ("scheme", "proxy_variable", "ca_variable"),
    [
        ("http", "QINGYU_PROXY", "REQUESTS_CA_BUNDLE"),
        ("https", "HTTPS_PROXY", "REQUESTS_CA_BUNDLE"),
        ("socks", "all_proxy", "CURL_CA_BUNDLE"),
    ],
)
@pytest.mark.parametrize("provider", ["ollama", "openai"])
async def test_doctor_reaches_everything(
    qingyu, world, proxied, certificates, scheme, proxy_variable, ca_variable, provider
):
    async with FakeOpenAI("Hello") as openai:
        model, path = (openai, "/v1") if provider == "openai" else (world.ollama, "")
        async with proxied(scheme, model) as proxy:
            settings = SERVING | {proxy_variable: proxy.url, ca_variable: str(certificates[0])}
            settings |= {"QINGYU_LLM_PROVIDER": provider, "QINGYU_LLM_URL": f"https://{HOSTS['LLM']}{path}"}
            assert await qingyu("doctor", **settings) == 0, qingyu.output
    assert proxy.reached == set(HOSTS.values())


async def test_no_client_trusts_an_authority_that_was_not_named(qingyu, proxied):
    async with proxied("http") as proxy:
        assert await qingyu("doctor", **SERVING, QINGYU_PROXY=proxy.url) == 1
    assert not proxy.reached
    assert "Traceback" not in qingyu.output


@pytest.mark.parametrize("scheme", ["http", "socks"])
async def test_a_refused_proxy_password_is_no_rejected_token(qingyu, proxied, scheme):
    async with proxied(scheme) as proxy:
        assert await qingyu("doctor", **SERVING, ALL_PROXY=proxy.url.replace("word", "wrong")) == 1
    failed = {line.split()[1] for line in qingyu.output.splitlines() if line.startswith("FAIL")}
    assert failed == {"Telegram", "Discord", "Model", "Weather"}, qingyu.output
    assert "wrong" not in qingyu.output


async def test_a_web_server_named_as_a_socks_proxy_is_reported_for_everything(qingyu, world):
    assert await qingyu("doctor", **SERVING, QINGYU_PROXY=world.open_meteo.url.replace("http", "socks")) == 1
    failed = {line.split()[1] for line in qingyu.output.splitlines() if line.startswith("FAIL")}
    assert failed == {"Telegram", "Discord", "Model", "Weather"}, qingyu.output
    assert "Traceback" not in qingyu.output


async def test_the_running_bot_answers_on_both_platforms(world, proxied, certificates, tmp_path):
    world.ollama.script("Once upon a time.")
    async with proxied("socks") as proxy:
        (tmp_path / ".env").write_text(f"ALL_PROXY={proxy.url}")  # as for the system service
        settings = SERVING | {"REQUESTS_CA_BUNDLE": str(certificates[0])}
        async with Qingyu(tmp_path, settings, now=START):
            assert "Once upon a time" in (await world.telegram.ask("tell me a story")).text
            await world.discord.logged_in()
            await world.discord.say("weather in Paris")
            assert "°C" in (await world.discord.until(lambda: world.discord.messages))[0].text
    assert proxy.reached >= set(HOSTS.values()) - {HOSTS["GEOCODING"]}
