import re
from math import ceil

import pytest
from prompt_toolkit.utils import get_cwidth

from agent.chat import Chat
from agent.commands.table import menu
from agent.languages import languages

PHONE_COLUMNS, PHONE_LINES = 42, 24


def test_the_menu_fits_both_platforms_in_both_languages():
    for entry in menu():
        assert re.fullmatch("[a-z]{1,32}", entry.name) and re.fullmatch(r"\w{1,32}", entry.local_name["zh"])
        for described in (entry, *entry.options):
            assert described.description["en"] != described.description["zh"]
            assert max(map(len, described.description.values())) <= 100
        required = [option.required for option in entry.options]
        assert required == sorted(required, reverse=True)


async def test_help_lists_every_command_and_each_answers_without_arguments(talk):
    owners = Chat("terminal", "1")
    listed = await talk.text("/help", owners)
    for entry in menu():
        assert entry.name == "start" or f"/{entry.name} " in listed
        assert (await talk.say(f"/{entry.name}", owners)).outcome != "tool_failed"


async def test_a_command_also_answers_to_its_chinese_name(talk):
    assert "11°C" in await talk.text("/天氣 上海")


async def test_an_unknown_command_points_to_help(talk):
    assert await talk.text("/dance") == "There is no /dance command. /help lists them."


async def test_help_with_a_commands_name_gives_its_arguments(talk):
    details = await talk.text("/help /ALERT")

    assert details.startswith("/alert kind [place]\n") and "frost" in details and "/weather" not in details


@pytest.mark.parametrize("code", languages())
async def test_help_fits_a_phone_and_its_samples_work(talk, code):
    await talk.say("/home Paris")
    await talk.say(f"/language {code}")
    overview = await talk.text("/help")
    assert (
        sum(max(1, ceil(get_cwidth(line) / PHONE_COLUMNS)) for line in overview.splitlines()) <= PHONE_LINES
    )

    for name in ("daily", "alert", "watch", "subscriptions", "places", "units", "home"):
        _, *samples = (await talk.text(f"/help {name}")).partition("\n\n")[2].splitlines()
        bare = await talk.text(f"/{name}")
        assert samples
        for sample in samples:
            reply = await talk.say(sample)
            assert (reply.outcome, reply.text == bare) == ("ok", False), (sample, reply.text)
