import json
import subprocess
import sys

import pytest

from tests.process import ROOT


def run_listing_imports(argument, typed=""):
    command = [sys.executable, "-X", "importtime", "-m", "bots", argument]
    environment = {"QINGYU_USER_RATE": "wrong", "LC_ALL": "C", "PYTHONUTF8": "0"}
    done = subprocess.run(
        command, input=typed, env=environment, cwd=ROOT, capture_output=True, encoding="utf-8", check=True
    )
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_loads_next_to_nothing():
    text, imported = run_listing_imports("--help")
    assert "doctor" in text
    assert "argparse" in imported
    assert not imported & {"asyncio", "bots.settings", "langchain_core"}


def test_understand_needs_no_valid_settings_no_locale_and_no_langchain():
    text, imported = run_listing_imports("understand", "明天上海天气\r\n")
    assert json.loads(text) == {"intent": "weather", "place": "上海", "when": "明天"}
    assert not imported & {"langchain_core", "langgraph"}


async def test_without_a_token_it_chats_and_says_how_to_add_one(qingyu):
    assert await qingyu(typed="15 * 8 + 20\n") == 0
    assert "qingyu setup" in qingyu.output
    assert "140" in qingyu.output


@pytest.mark.parametrize(
    ("arguments", "settings", "code", "cause"),
    [
        (["run"], {}, 2, "TELEGRAM_BOT_TOKEN"),
        (["ask", "hi"], {"QINGYU_UNITS": "furlongs"}, 2, "QINGYU_UNITS"),
        (["restore", "absent.zip"], {}, 1, "absent.zip"),
        (["backup"], {}, 1, "holds no data"),
    ],
)
async def test_what_an_operator_can_mend_is_one_line(qingyu, arguments, settings, code, cause):
    assert await qingyu(*arguments, **settings) == code
    [line] = qingyu.output.splitlines()
    assert cause in line
