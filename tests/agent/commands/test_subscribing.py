import re
from dataclasses import replace

import pytest

from tests.fakes.model_server import call
from tests.talk import ADMIN, GROUP, PRIVATE, SECOND, labels

NONE_YET = "No subscriptions"


@pytest.mark.parametrize(
    ("command", "described"),
    [
        ("/daily 07:30 Toronto", "Toronto, Ontario, Canada, every day at 07:30"),
        ("/daily Toronto 7:30 Weekdays", "Toronto, Ontario, Canada, on weekdays at 07:30"),
        ("/daily ０７：３０", "Paris, Île-de-France, France, every day at 07:30"),
        ("/daily 2:30 London Ontario", "London, Ontario, Canada, every day at 02:30"),
        ("/daily 7pm", "every day at 19:00"),
        ("/daily 早上七點半 臺北 工作日", "平日 07:30"),
        ("/daily 7 Oslo", "Oslo, Norway, every day at 07:00"),
        ("/daily every Friday at 5pm the weekend Oslo", "Norway, every Friday at 17:00 · the weekend"),
        ("/daily 7:30 Mon and Wed", "every Monday and Wednesday at 07:30"),
        ("/daily 21:00 tomorrow", "every day at 21:00 · tomorrow"),
        ("/daily 周五 17:00 周末", "每星期五 17:00 · 周末"),
        ("/daily 7 everyone", "for everyone, every day at 07:00"),
        ("/daily 7:30 Sun Prairie", "Sun Prairie, Wisconsin, United States, every day at 07:30"),
        ("/daily 5", "every day at 05:00"),
        ("/daily 7.45", "every day at 07:45"),
        ("/daily 0730 48.86, 2.35", "every day at 07:30"),
        ("/alert rain in Oslo", "Oslo, Norway: any rain"),
        ("/alert rain 1 in Oslo", "Oslo, Norway: rain of 1 mm"),
        ("/alert rain 0.5 in", "rain of 13 mm"),
        ("/alert heat for London, Ontario above 30", "London, Ontario, Canada: heat of 30°C"),
        ("/alert wind 10 m/s", "gusts of 36 km/h"),
        ("/alert snow 20mm", "snow of 2 cm"),
        ("/alert 上海下雨", "上海，中国 · 下雨"),
        ("/alert rain 7:30-9:15", "07:00–10:00"),
        ("/alert rain from 5 to 9", "05:00–09:00"),
        ("/alert rain 7-9pm", "19:00–21:00"),
        ("/alert rain morning", "06:00–12:00"),
        ("/alert 下雨 下午2点到5点", "14:00–17:00"),
        ("/alert rain", "Paris, Île-de-France, France: any rain"),
        ("/alert RAIN Toronto 2mm weekdays 7-9", "rain of 2 mm an hour or more · on weekdays · 07:00–09:00"),
        ("/alert frost -5", "frost, at -5°C or below"),
        ("/alert frost Toronto -5 7am-9am", "Canada: frost, at -5°C or below · 07:00–09:00"),
        ("/alert frost 7 am to 9 am 2 Toronto", "Canada: frost, at 2°C or below · 07:00–09:00"),
        ("/alert rain Cold Lake 2", "Cold Lake, Alberta, Canada: rain of 2 mm"),
        ("/alert wind Sydney 30 knots", "Australia: gusts of 56 km/h"),
        ("/alert wind force 8", "gusts of 62 km/h"),
        ("/alert 大风 7级", "阵风达到 50 km/h"),
        ("/alert heat 95F", "heat of 35°C or more"),
        ("/alert wind 48.86, 2.35 50", "gusts of 50 km/h or more"),
        ("/alert 大風 上海 22－6", "上海，中國 · 陣風達到 60 km/h · 22:00–06:00"),
        ("/watch Sunday Toronto", "Toronto, Ontario, Canada on Sun 18 Jan"),
    ],
)
async def test_a_command_takes_effect_at_once(talk, command, described):
    await talk.say("/home Paris")

    assert described in await talk.text(command)
    assert described in await talk.text("/subscriptions")


async def test_named_options_are_each_read_alone(talk):
    options = {"place": "Cold Lake", "hours": "weekdays 7-9", "kind": "frost", "threshold": "-5"}

    assert "Cold Lake, Alberta, Canada: frost, at -5°C or below · on weekdays · 07:00–09:00" in (
        await talk.text("/alert", options=options)
    )
    assert "Cold Lake" in await talk.text("/weather", options={"place": "Cold Lake"})
    assert "Cold Lake" in await talk.text("/daily", options={"place": "Cold Lake", "time": "7"})


async def test_a_threshold_is_read_in_the_persons_units(talk):
    await talk.say("/units imperial")
    await talk.say("/alert frost Toronto 23")
    await talk.say("/units metric")

    assert "-5°C" in await talk.text("/subscriptions")


async def test_a_bad_time_or_kind_gets_an_example(talk):
    await talk.say("/home Paris")
    for command, example in {
        "/daily": "/daily 07:30",
        "/daily 25:00": "/daily 07:30",
        "/daily 07:61 Paris": "/daily 07:30",
        "/daily soon": "/daily 07:30",
        "/alert locusts": "/alert rain",
        "/alert rain 7-77": "/alert rain",
        "/alert wind 9000": "/alert rain",
        "/alert wind 50F": "/alert rain",
        "/alert rain tomorrow": "/alert rain",
        "/alert rain snow": "/alert rain",
        "/daily 07:30 Paris and Oslo": "one place",
        "/watch": "/watch Sunday",
    }.items():
        assert example in await talk.text(command), command

    assert NONE_YET in await talk.text("/subscriptions")


async def test_the_list_shows_the_next_time_and_each_button_cancels_its_own(talk):
    await talk.say("/daily 07:30 Toronto")
    await talk.say("/alert rain Paris")
    listed = await talk.say("/subscriptions")
    assert "Next briefing: Wed 14 Jan 07:30" in listed.text and labels(listed) == ["Cancel #1", "Cancel #2"]
    await talk.press(listed, "#1")

    assert "not active" in (await talk.press(listed, "#1")).text
    assert labels(await talk.say("/subscriptions")) == ["Cancel #2"]


async def test_another_chats_subscription_cannot_be_cancelled(talk):
    await talk.say("/daily 07:30 Toronto")

    assert "not active" in await talk.text("/subscriptions cancel 1", GROUP, ADMIN)
    assert "Toronto" in await talk.text("/subscriptions")


async def test_a_chat_has_twenty_at_most_and_a_repeat_adds_none(talk):
    for minute in (0, *range(20)):
        await talk.say(f"/daily 07:{minute:02} Toronto")

    assert "20 subscriptions at most" in await talk.text("/alert rain Paris")
    assert len(labels(await talk.say("/subscriptions"))) == 20


async def test_in_a_group_they_take_an_admin(talk):
    assert "Only an admin" in await talk.text("/daily 07:30 Toronto", GROUP)
    await talk.say("/daily 07:30 Toronto", GROUP, ADMIN)
    listed = await talk.say("/subscriptions", GROUP)

    assert "Only an admin" in (await talk.press(listed, "Cancel", GROUP)).text


async def test_a_chat_that_takes_no_posts_refuses(talk):
    assert "can't post here" in await talk.text("/daily 07:30 Toronto", replace(PRIVATE, takes_posts=False))


@pytest.mark.parametrize(
    ("words", "described"),
    [
        ("每天早上七点给我发上海天气", "上海，中国 · 每天 07:00"),
        ("warn me before it rains", "any rain"),
        ("tell me if Sunday changes", "on Sun 18 Jan"),
        ("周日天气有变化告诉我", "1月18日 周日"),
    ],
)
async def test_plain_words_take_effect_only_when_that_person_confirms(talk, words, described):
    await talk.say("/home Paris", GROUP, ADMIN)
    proposal = await talk.say(words, GROUP, ADMIN)
    confirm = labels(proposal)[0]
    assert described in proposal.text
    await talk.press(proposal, confirm, GROUP, replace(SECOND, is_admin=True))
    assert not labels(await talk.say("/subscriptions", GROUP))

    assert described in (await talk.press(proposal, confirm, GROUP, ADMIN)).text
    assert len(labels(await talk.say("/subscriptions", GROUP))) == 1


async def test_a_proposal_asks_for_a_missing_place_and_takes_a_typed_yes(talk):
    assert "Which place?" in await talk.text("warn me before it rains")
    assert "Shall I" in await talk.text("Toronto")

    assert "Subscribed: An alert for Toronto" in await talk.text("Yes!")


async def test_a_place_alone_completes_a_command_that_lacked_one(talk):
    assert "I need a place" in await talk.text("/daily 07:30 weekdays")
    await talk.restart()

    assert "Oslo, Norway, on weekdays at 07:30" in await talk.text("Oslo")


@pytest.mark.parametrize(("minutes", "text"), [(0, "hello"), (0, "weather in Oslo"), (61, "Oslo")])
async def test_other_talk_or_a_pause_leaves_the_command_unfinished(talk, minutes, text):
    await talk.say("/alert rain")
    talk.clock.advance(minutes=minutes)
    await talk.say(text)

    assert NONE_YET in await talk.text("/subscriptions")


async def test_the_model_cannot_subscribe_anyone(talk):
    talk.model.script(call("daily", time="07:30", place="Paris"), "/daily 07:30 Paris")
    await talk.say("Do whatever you like")

    assert NONE_YET in await talk.text("/subscriptions")


async def test_a_briefing_moves_to_another_time_and_keeps_the_rest(talk):
    await talk.say("/daily Friday 17:00 the weekend Oslo")

    moved = await talk.text("/daily change 6:30")
    listed = await talk.text("/subscriptions")

    assert "In place of: A briefing for Oslo, Norway, every Friday at 17:00" in moved
    assert "Oslo, Norway, every Friday at 06:30 · the weekend" in listed and "17:00" not in listed


async def test_of_several_briefings_the_place_or_days_pick_one_or_it_asks(talk):
    for command in ("/daily 7 Oslo weekdays", "/daily 9 Oslo weekends", "/daily 8 Toronto"):
        await talk.say(command)

    await talk.say("/daily change 8:15 Toronto")
    await talk.say("/daily change 6:45 weekdays")
    which = await talk.say("/daily change 10:00")
    await talk.press(which, "#2")

    listed = await talk.text("/subscriptions")
    assert which.text.startswith("Which one should change?") and listed.count("#") == 3
    assert all(part in listed for part in ("day at 08:15", "weekdays at 06:45", "Sunday at 10:00"))


async def test_a_move_that_was_only_heard_waits_for_a_yes(talk):
    await talk.say("/daily 7 Oslo")

    proposal = await talk.say("/daily change 6:30", heard=True)
    assert "06:30" not in await talk.text("/subscriptions")
    await talk.press(proposal, "Confirm")

    assert "07:00" not in await talk.text("/subscriptions")


async def test_only_an_admin_moves_a_groups_briefing(talk):
    await talk.say("/daily 7 Oslo", GROUP, ADMIN)

    assert "Only an admin" in await talk.text("/daily change 6:30", GROUP)


async def test_the_same_briefing_at_a_second_time_offers_to_cancel_the_first(talk):
    await talk.say("/daily 7 Oslo")

    await talk.press(await talk.say("/daily 6:30 Oslo"), "Cancel the one at 07:00")

    assert "07:00" not in await talk.text("/subscriptions")


@pytest.mark.parametrize("command", ["/alert rain", "/daily 07:00"])
@pytest.mark.parametrize("town", ["Santo Domingo", "Mar del Plata", "Detroit MI", "Adelaide, SA"])
async def test_a_weekday_inside_a_towns_name_is_no_day(talk, command, town):
    await talk.say("/language en")
    reply = await talk.text(f"{command} {town}")

    assert f"for {town[:7]}" in reply and not re.search(r"every \w+day", reply)
