import pytest

from agent.chat import Sender
from tests.talk import ADMIN, FIRST, GROUP, SECOND, labels


@pytest.mark.parametrize("word", ["imperial", "F", "°f", "ＩＭＰＥＲＩＡＬ", "華氏"])
async def test_units_belong_to_the_person_in_every_chat(talk, word):
    await talk.say(f"/units {word}")
    await talk.restart()

    assert "82°F" in await talk.text("weather in Paris", GROUP)
    assert "28°C" in await talk.text("weather in Paris", GROUP, SECOND)


async def test_a_word_that_is_no_unit_changes_nothing_and_shows_the_choices(talk):
    reply = await talk.say("/units furlongs")

    assert "/units metric" in reply.text and len(labels(reply)) == 2
    assert "28°C" in await talk.text("weather in Paris")


async def test_the_language_is_the_setting_else_the_messages_else_the_apps(talk):
    chinese_app = Sender("1", app_language="zh-hant")
    assert "巴黎" in await talk.text("/weather Paris", sender=chinese_app)
    assert "Paris" in await talk.text("weather in Paris", sender=chinese_app)
    assert "已保存" in await talk.text("/language 中文")
    assert "巴黎" in await talk.text("weather in Paris")
    await talk.say("/language auto")

    assert "Paris" in await talk.text("weather in Paris")


async def test_a_groups_defaults_take_an_admin_and_yield_to_a_persons_own(talk):
    assert "Only an admin" in await talk.text("/home group Paris", GROUP)
    assert "inside the group" in await talk.text("/units group imperial")
    await talk.say("/home group Paris", GROUP, ADMIN)
    await talk.say("/units", GROUP, ADMIN, options={"units": "imperial", "for": "group"})
    await talk.say("/units metric", sender=SECOND)

    assert "82°F" in await talk.text("/weather", GROUP)
    assert "28°C" in await talk.text("/weather", GROUP, SECOND)
    assert "Which place?" in await talk.text("/weather")


async def test_a_private_home_is_used_but_not_named_in_a_group(talk):
    await talk.say("/home Toronto")
    card = await talk.say("/weather", GROUP)
    said = [
        card,
        await talk.press(card, "Hourly", GROUP),
        *[await talk.say(text, GROUP) for text in ("/time", "/home", "/air", "3pm in Tokyo my time")],
        await talk.say("/daily 07:30", GROUP, Sender("1", is_admin=True)),
        await talk.say("Tell me a joke", GROUP),
    ]

    assert "23°C" in card.text
    for secret in ("Toronto", "Ontario", "Canada", "EST"):
        assert secret not in repr([(reply.text, reply.buttons, reply.tools) for reply in said])
        assert secret not in str(talk.model.requests[-1]["messages"])
    assert "for the person who asked" in (await talk.press(card, "Hourly", GROUP, SECOND)).text


async def test_leave_to_name_a_home_is_for_that_home_only(talk):
    await talk.say("/home Toronto")
    await talk.say("/home share", GROUP)
    assert "Toronto" in await talk.text("/weather", GROUP)
    await talk.say("/home Paris")

    assert "Paris" not in await talk.text("/weather", GROUP)


async def test_a_press_changes_only_the_pressers_settings(talk):
    card, choices = await talk.say("weather in Paris", GROUP), await talk.say("/units", GROUP)
    await talk.press(card, "Set as home", GROUP, SECOND)
    await talk.press(choices, "Imperial", GROUP, SECOND)

    assert "No home" in await talk.text("/home", sender=FIRST)
    assert "28°C" in await talk.text("weather in Paris", sender=FIRST)
    assert "82°F" in await talk.text("/weather", GROUP, SECOND)


async def test_a_home_among_namesakes_is_chosen_and_can_be_removed(talk):
    await talk.press(await talk.say("/home Springfield"), "Illinois")
    assert "Springfield, Illinois" in await talk.text("/home")
    await talk.say("/home off")

    assert "No home" in await talk.text("/home")


async def test_a_home_is_read_as_people_write_it(talk):
    assert "Portland, Maine" in await talk.text("/home Portland ME")
    assert "Portland, Maine" in await talk.text("/home", options={"place": "Portland ME", "for": "me"})
    assert "Oslo, Norway" in await talk.text("/home in Oslo")


async def test_a_home_can_follow_in_the_next_message(talk):
    await talk.say("/home")
    assert "Did you mean" in await talk.text("Tornto")
    assert "Which place do you mean, then?" in await talk.text("no")

    assert "Your home is now Oslo" in await talk.text("Oslo")
