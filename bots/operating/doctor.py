"""`qingyu doctor`: one line for each thing that the bot depends on, and the fix for each fault."""

import asyncio
import os
import shutil
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from enum import IntEnum
from pathlib import Path
from urllib.parse import urlsplit

from langchain_core.messages import HumanMessage

from agent.domain.errors import QuotaSpent, ServiceUnreachable
from agent.domain.period import Clock
from agent.languages import SOURCE_LANGUAGE
from agent.model.client import Request, ServerError, Trouble
from agent.model.failure import ModelFailure
from agent.model.openai_client import OpenAIClient
from agent.model.providers import ADVISED_OLLAMA, OLDEST_OLLAMA, Api, ModelSettings
from agent.sources.mcp.values import ServerConfig
from agent.sources.warnings.registry import try_sources
from agent.store.database import NewerData
from bots.app.checks import LOW_DISK_BYTES, SAMPLE_PLACE
from bots.app.tools import open_meteo_client, warning_settings
from bots.delivery.adapter import TokenRejected
from bots.logs import redact
from bots.operating.accounts import Account, accounts_of
from bots.operating.backup import Databases, verify
from bots.operating.mcp_check import check_server
from bots.operating.ollama_server import OllamaServer
from bots.operating.refusal import Refusal
from bots.operating.voice import check_voice
from bots.settings import Settings

_SAMPLE_TOOL = {
    "type": "function",
    "function": {
        "name": "get_time",
        "description": "The time",
        "parameters": {"type": "object", "properties": {}},
    },
}


class Verdict(IntEnum):
    OK = 0
    WARNING = 1
    FAILED = 2
    REJECTED = 3


_MARKS = {Verdict.OK: "ok", Verdict.WARNING: "warn", Verdict.FAILED: "FAIL", Verdict.REJECTED: "FAIL"}
_EXIT_CODES = {Verdict.OK: 0, Verdict.WARNING: 0, Verdict.FAILED: 1, Verdict.REJECTED: 2}

Finding = tuple[Verdict, str]
Findings = AsyncIterator[Finding]


async def doctor(settings: Settings, databases: Databases, clock: Clock) -> int:
    """All checks run at once, so that several time-outs take no longer than one."""
    checks = [
        ("Settings", _settings(settings)),
        *((account.title, _account(account)) for account in accounts_of(settings)),
        ("Model", _model(settings.model)),
        ("Voice", _voice(settings)),
        ("Weather", _open_meteo(settings, clock)),
        ("Warnings", _warnings(settings, clock)),
        *(("MCP", _mcp(config, settings, clock)) for config in settings.mcp_config),
        ("Data", _data(settings.state_dir, databases)),
    ]
    running = [(subject, asyncio.create_task(_collected(findings))) for subject, findings in checks]
    verdicts = []
    for subject, findings in running:
        for verdict, text in await findings:
            print(f"{_MARKS[verdict]:5} {subject:9} {redact(text, settings.secrets)}", flush=True)
            verdicts.append(verdict)
    failures = sum(verdict >= Verdict.FAILED for verdict in verdicts)
    warnings = verdicts.count(Verdict.WARNING)
    print(f"\nFailures: {failures}. Warnings: {warnings}." if failures or warnings else "\nAll is well.")
    return _EXIT_CODES[max(verdicts)]


async def _collected(findings: Findings) -> list[Finding]:
    """A check's findings, with the failure that ended it as the last."""
    found: list[Finding] = []
    try:
        async for finding in findings:
            found.append(finding)
    except TokenRejected as rejection:
        found.append((Verdict.REJECTED, str(rejection)))
    except (Refusal, ModelFailure) as failure:
        found.append((Verdict.FAILED, str(failure)))
    return found


async def _settings(settings: Settings) -> Findings:
    yield Verdict.OK, f"Valid. The default time zone is {settings.timezone}."
    if not settings.has_token:
        yield Verdict.WARNING, "No bot token is set, so only the terminal chat works. Run `qingyu setup`."
    elif not (settings.allow or settings.owner):
        yield Verdict.WARNING, "QINGYU_ALLOW is empty, so nobody is answered. Run `qingyu setup`."


async def _account(account: Account) -> Findings:
    identity = await account.identify()
    yield Verdict.OK, f"The token is that of {identity.name}."
    if identity.webhook:
        raise Refusal(
            f"A webhook sends this bot's messages to {urlsplit(identity.webhook).hostname}. "
            "`qingyu run` removes it; if another program still needs it, make a new bot for Qingyu."
        )


async def _model(settings: ModelSettings) -> Findings:
    if settings.preset.api is None:
        yield Verdict.OK, "None is in use. Commands and plain questions are still answered."
        return
    if settings.preset.api is Api.OLLAMA:
        server = OllamaServer(settings)
        yield _judge_version(await server.version(), settings.shown_url)
        takes_tools = await server.takes_tools()
    else:
        takes_tools = await _answers_with_tools(settings)
    if takes_tools:
        yield Verdict.OK, f"{settings.name} is there, and supports tools."
    else:
        yield Verdict.WARNING, settings.no_tools_notice


async def _voice(settings: Settings) -> Findings:
    yield Verdict.OK, await check_voice(settings)


def _judge_version(version: tuple[int, ...], url: str) -> Finding:
    found, advised = (".".join(map(str, numbers)) for numbers in (version, ADVISED_OLLAMA))
    upgrade = f"Upgrade to {advised} or later: https://ollama.com/download"
    if version >= ADVISED_OLLAMA or not any(version):  # a build from source calls itself 0.0.0
        return Verdict.OK, f"Ollama {found} answers at {url}."
    if version >= OLDEST_OLLAMA:
        return Verdict.WARNING, f"Ollama {found} can hang after a malformed tool call. {upgrade}"
    return Verdict.FAILED, f"Ollama {found} is too old, and loses tool calls. {upgrade}"


async def _answers_with_tools(settings: ModelSettings) -> bool:
    """Try the model with tools. These servers list no abilities, so this asks for a few tokens."""
    client = OpenAIClient(settings)
    try:
        async with asyncio.timeout(settings.timeout):
            async for _ in client.stream(
                Request([HumanMessage("Hi")], longest_answer=16, tools=[_SAMPLE_TOOL])
            ):
                pass
    except TimeoutError:
        raise Refusal(
            f"{settings.shown_url} gave no answer. Restart it, or raise QINGYU_LLM_TIMEOUT."
        ) from None
    except ServerError as error:
        if error.trouble is not Trouble.NO_TOOL_SUPPORT:
            raise error.explained(settings) from None
        return False
    finally:
        await client.close()
    return True


async def _open_meteo(settings: Settings, clock: Clock) -> Findings:
    client = open_meteo_client(settings, clock)
    with closing(client):
        services = (("forecast", "WEATHER"), ("air quality", "WEATHER"), ("place search", "GEOCODING"))
        results = await asyncio.gather(
            client.forecast(SAMPLE_PLACE),
            client.air(SAMPLE_PLACE),
            client.search(SAMPLE_PLACE.name.in_language(SOURCE_LANGUAGE), SOURCE_LANGUAGE),
            return_exceptions=True,
        )
    key = "QINGYU_WEATHER_API_KEY, " if settings.weather_api_key else ""
    for (service, variable), result in zip(services, results, strict=True):
        if isinstance(result, QuotaSpent):
            fix = "Wait for it to renew, or set QINGYU_WEATHER_API_KEY."
            yield Verdict.FAILED, f"Open-Meteo's {service}: the allowance is spent. {fix}"
        elif isinstance(result, ServiceUnreachable):
            fix = f"Check the network, {key}QINGYU_PROXY and QINGYU_{variable}_URL."
            yield Verdict.FAILED, f"Open-Meteo's {service} failed ({result}). {fix}"
        elif isinstance(result, BaseException):
            raise result
        else:
            yield Verdict.OK, f"Open-Meteo's {service} answers."
    if settings.contact:
        yield Verdict.OK, "Failover is on: MET Norway is asked when Open-Meteo cannot answer."
    else:
        yield Verdict.OK, "Failover is off. For MET Norway, set QINGYU_CONTACT to your e-mail or web address."


async def _warnings(settings: Settings, clock: Clock) -> Findings:
    """Try each source of warnings. Forecasts work without them, so a fault is no failure."""
    if not settings.warnings:
        yield Verdict.OK, "QINGYU_WARNINGS is none, so no official warnings are passed on."
    for health in await try_sources(warning_settings(settings), clock):
        if health.last_success:
            yield Verdict.OK, f"{health.name} answers."
        else:
            yield Verdict.WARNING, f"{health.name} cannot be checked: {health.fault}. {health.cure}"


async def _mcp(config: ServerConfig, settings: Settings, clock: Clock) -> Findings:
    is_as_listed, report = await check_server(config, settings, clock)
    yield Verdict.OK if is_as_listed else Verdict.WARNING, report


async def _data(state_dir: Path, databases: Databases) -> Findings:
    for finding in await asyncio.to_thread(lambda: [*_folder(state_dir), *_files(state_dir, databases)]):
        yield finding


def _folder(state_dir: Path) -> Iterator[Finding]:
    nearest = next(folder for folder in (state_dir, *state_dir.parents) if folder.exists())
    free = shutil.disk_usage(nearest).free
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        yield Verdict.FAILED, f"{nearest} cannot be written to. Run as its owner, or set QINGYU_STATE_DIR."
    elif free < LOW_DISK_BYTES:
        yield Verdict.FAILED, f"The disk of {state_dir} has only {free // 10**6} MB left. Free some space."
    else:
        yield Verdict.OK, f"{state_dir} can be written to, and has {free / 10**9:.1f} GB free."


def _files(state_dir: Path, databases: Databases) -> Iterator[Finding]:
    for name, migrations in databases.items():
        path = state_dir / name
        if not path.exists():
            continue
        try:
            verify(path, migrations)
        except NewerData as newer:
            yield Verdict.FAILED, str(newer)
        except sqlite3.OperationalError as error:
            yield Verdict.FAILED, f"{path}: {error}. Check its owner, and close other programs that use it."
        except sqlite3.DatabaseError as error:
            yield (
                Verdict.FAILED,
                f"{path}: {error}. Run `qingyu restore BACKUP`, or move it away to start anew.",
            )
        else:
            if path.stat().st_mode & 0o077:
                yield Verdict.WARNING, f"Other users can read {name}. Run `chmod 600 {path}`."
            else:
                yield Verdict.OK, f"{name} is sound."
