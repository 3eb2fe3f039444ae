import pytest

from agent.reading.keywords import command_meant
from tests.talk import SECOND, labels


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Help!", "help"),
        ("please stop the daily briefing", "subscriptions"),
        ("取消訂閱。", "subscriptions"),
        ("Use ＦＡＨＲＥＮＨＥＩＴ", "units"),
        ("请用English回答", "language"),
        ("stop the morning message", "subscriptions"),
        ("取消提醒", "subscriptions"),
        ("提醒我", None),
        ("what places do you know?", "places"),
        ("我家在哪", "home"),
        ("cancel my gym subscription", None),
        ("help me write a poem", None),
        ("helpful", None),
        ("fahrenheit in chinese", None),
        ("what can you do", None),
    ],
)
def test_only_a_message_that_says_nothing_else_means_a_command(text, command):
    assert command_meant(text) == command


async def test_a_wish_gets_the_buttons_and_not_the_models_word_for_it(talk):
    talk.model.default = "Done, they are cancelled."
    await talk.say("/alert rain Oslo")

    assert labels(await talk.say("cancel my alerts")) == ["Cancel #1"]
    assert "Oslo" in await talk.text("/subscriptions")


@pytest.mark.parametrize(
    ("before", "wish", "proposed"),
    [
        ("weather in Oslo", "send me that every morning at 7", "A briefing for Oslo"),
        ("杭州天气", "每天早上七点发给我", "天气简报 · 杭州"),
        ("how is everyone's weather", "send me that every day at 8am", "A briefing for everyone"),
        ("weather in Oslo", "warn me if it snows there", "An alert for Oslo"),
        ("/places add Mum = Oslo", "forget Mum", "Remove “Mum”?"),
        ("/places add 儿子 = 深圳", "删除儿子", "要删除“儿子”吗？"),
        ("你好", "儿子在深圳", "儿子 = 深圳"),
    ],
)
async def test_a_wish_that_leans_on_what_came_before_is_proposed(talk, before, wish, proposed):
    await talk.say("/home Leeds")
    await talk.say(before)

    assert proposed in await talk.text(wish)


@pytest.mark.parametrize("wish", ["不要再发了", "no more forecasts"])
async def test_a_wish_for_quiet_gets_the_buttons_that_cancel(talk, wish):
    await talk.say("/daily 7:00 Oslo")

    assert "#1" in labels(await talk.say(wish))[0]


@pytest.mark.parametrize("wish", ["cancel 2", "Cancel #2", "取消2"])
async def test_a_subscription_is_cancelled_by_its_number_after_a_yes(talk, wish):
    await talk.say("/daily 7:00 Oslo")
    await talk.say("/alert rain Oslo")

    await talk.say(wish)
    assert len(labels(await talk.say("/subscriptions"))) == 2
    await talk.say(wish)
    await talk.say("yes")

    assert [label[-2:] for label in labels(await talk.say("/subscriptions"))] == ["#1"]


async def test_a_place_that_failed_does_not_come_back_after_other_talk(talk):
    await talk.say("/home Leeds")
    await talk.say("weather in Qwxzzy")
    await talk.say("/subscriptions")

    assert "Leeds" in await talk.text("when was the last frost")


@pytest.mark.parametrize(
    ("wish", "correction", "kept"),
    [
        (
            "send me the weather every day at 7",
            "no, 8am",
            "Leeds, England, United Kingdom, every day at 08:00",
        ),
        ("send me the weather every day at 7", "yes but at 6.30 on weekdays", "on weekdays at 06:30"),
        ("send me the weather every day at 7pm", "no, 8", "every day at 20:00"),
        ("send me the weather every day at 7", "no, in the evening", "every day at 19:00"),
        ("每天早上七点发天气", "不对，七点半", "07:30"),
        ("warn me about wind on weekdays", "make it 70", "gusts of 70 km/h or more · on weekdays"),
        ("send me the weather every Saturday at 8", "and Sunday", "every Saturday and Sunday at 08:00"),
        ("send me the weather every day at 7", "not on weekends", "on weekdays at 07:00"),
        ("send me the weather every day at 7", "weekdays only", "on weekdays at 07:00"),
        ("send me the weather every weekday at 7", "not on Fridays", "Wednesday and Thursday at 07:00"),
        ("每天早上七点给我发天气", "周末不用发", "on weekdays at 07:00"),
        ("气温低于5度提醒我", "改成3度", "3°C"),
        ("warn me if the wind is over 20 mph", "make it 25", "gusts of 40 km/h"),
        ("warn me if we get more than 25mm of rain", "no, 40", "rain totalling 40 mm"),
        ("warn me about rain on Saturdays", "and Sundays too", "every Saturday and Sunday"),
        ("warn me about rain", "no, for Oslo", "An alert for Oslo"),
    ],
)
async def test_a_proposal_can_be_corrected_before_it_is_confirmed(talk, wish, correction, kept):
    await talk.say("/home Leeds")
    await talk.say(wish)
    await talk.say(correction)
    await talk.say("yes")

    await talk.say("/language en")
    listed = await talk.say("/subscriptions")
    assert kept in listed.text and len(labels(listed)) == 1


async def test_a_wish_that_is_added_to_a_proposal_is_confirmed_with_it(talk):
    await talk.say("/home Leeds")
    await talk.say("send me the weather every day at 7")
    await talk.say("yes please, and warn me if it rains")
    await talk.say("yes")

    listed = await talk.text("/subscriptions")
    assert "every day at 07:00" in listed and "any rain" in listed


async def test_an_older_alert_of_the_same_kind_is_named_and_can_be_cancelled(talk):
    await talk.say("/alert rain Oslo")
    second = await talk.say("/alert rain Oslo weekdays")
    await talk.press(second, "Cancel #1")

    assert "Still active: #1" in second.text
    assert labels(await talk.say("/subscriptions")) == ["Cancel #2"]


async def test_a_question_after_a_proposal_is_answered(talk):
    await talk.say("send me the weather for Oslo every day at 7")

    assert (await talk.say("but will it rain in York at 8?")).cards


async def test_one_yes_confirms_all_that_was_proposed_together_once_its_place_is_known(talk):
    await talk.say("send me the weather every day at 7am and 7pm")
    proposal = await talk.say("Oslo")
    assert labels(proposal) == ["Confirm", "Cancel"] and proposal.text.count("Shall I") == 1
    assert "No subscriptions" in await talk.text("/subscriptions", sender=SECOND)

    await talk.press(proposal, "Confirm")
    listed = await talk.text("/subscriptions")
    assert "Oslo, Norway, every day at 07:00" in listed and "Oslo, Norway, every day at 19:00" in listed


async def test_a_wish_that_cannot_be_granted_says_so_whatever_the_model_would_say(talk):
    talk.model.default = "Sure thing."

    reply = await talk.say("tell me when it stops raining in Oslo")
    assert reply.text.startswith("I can't set that up") and "/alert rain" in reply.text and not reply.buttons


@pytest.mark.parametrize(
    ("command", "wish", "kept"),
    [
        ("/daily 20:00 Oslo", "move my briefing to 9", "every day at 21:00"),
        ("/daily 07:00 Oslo", "move my briefing to 9", "every day at 09:00"),
        ("/alert wind Oslo 50 Saturdays", "change my wind alert to 70", "70 km/h or more · every Saturday"),
        ("/daily 07:00 Oslo", "change my briefing to weekends only", "every Saturday and Sunday at 07:00"),
        ("/daily 07:00 Oslo weekdays", "no briefing on Fridays please", "Wednesday and Thursday at 07:00"),
        ("/daily 07:00 Oslo", "改成工作日发", "工作日 07:00"),
        ("/daily 07:00 Oslo", "周末不要发天气了", "工作日 07:00"),
        (
            "/alert wind Oslo 50 Saturdays",
            "change my wind alert to Sundays",
            "50 km/h or more · every Sunday",
        ),
        ("/alert rain Oslo 20 total", "change my rain alert to 30", "rain totalling 30 mm"),
    ],
)
async def test_a_change_replaces_the_subscription_and_keeps_the_rest_of_it(talk, command, wish, kept):
    await talk.say(command)
    await talk.say(wish)
    await talk.say("yes")

    listed = await talk.say("/subscriptions")
    assert kept in listed.text and len(labels(listed)) == 1
