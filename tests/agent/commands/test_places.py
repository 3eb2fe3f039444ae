import pytest

from agent.commands.places import LONGEST_NAME, MOST_NAMES
from tests.fakes.open_meteo import Conditions
from tests.talk import ADMIN, GROUP, SECOND, labels


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("/places add Mum = Leeds", {}),
        ("/places ADD  Mum＝Leeds", {}),
        ("/places add Mum Leeds", {}),
        ("/places Mum: Leeds", {}),
        ("/places", {"place": "Leeds", "add": "Mum"}),
    ],
)
async def test_a_name_is_saved_and_serves_every_command(talk, text, options):
    assert "Mum = Leeds, England" in await talk.text(text, options=options)
    await talk.restart()

    for command in ("/weather mum", "/time MUM", "/daily 7:30 Mum", "/alert rain Mum 2", "/places"):
        assert "Leeds" in await talk.text(command), command


async def test_a_name_wins_over_a_town_for_its_owner_alone(talk):
    await talk.say("/places add Paris = Oslo")

    assert "Oslo" in await talk.text("/weather Paris")
    assert "France" in await talk.text("/weather Paris", GROUP, SECOND)


async def test_a_missing_or_shared_place_name_is_asked_for(talk):
    assert "I need a place" in await talk.text("/places add the old mill =")
    assert "Which “Springfield”" in await talk.text("Springfield")
    assert "the old mill = Springfield, Missouri" in await talk.text("Missouri")


async def test_names_are_removed_replaced_and_limited(talk):
    for number in range(MOST_NAMES):
        await talk.say(f"/places add hut {number} = Oslo")

    assert "Remove one first" in await talk.text("/places add Mum = Leeds")
    assert "hut 1 = Lima" in await talk.text("/places add HUT 1 = Lima".lower())
    assert "Removed" in await talk.text("/places remove Hut 2")
    assert "no place called" in await talk.text("/places remove hut 2")
    assert "at most" in await talk.text(f"/places add {'x' * (LONGEST_NAME + 1)} = Oslo")
    assert "Mum = Leeds" in await talk.text("/places add Mum = Leeds")


async def test_a_group_learns_where_a_name_is_only_when_it_is_shared(talk):
    await talk.say("/places add Mum = York")
    commands = ("/weather Mum", "/time Mum", "/places", "/weather everyone", "/forecast Mum")

    for command in commands:
        shown = await talk.text(command, GROUP)
        assert "Mum" in shown and "York" not in shown and "London" not in shown, shown
    assert "Mum" in (await talk.press(await talk.say("/weather Mum", GROUP), "Hourly", GROUP)).text
    await talk.say("/places share", GROUP)
    assert "York" in await talk.text("/weather Mum", GROUP)


async def test_an_admin_names_a_place_for_the_whole_group(talk):
    assert "Only an admin" in await talk.text("/places group add the pitch = York", GROUP)
    await talk.say("/places group add the pitch = York", GROUP, ADMIN)

    assert "York, England" in await talk.text("/weather the pitch", GROUP, SECOND)
    assert "No named places" in await talk.text("/places", sender=SECOND)


async def test_everyone_gets_one_line_a_place_with_its_own_time(talk):
    assert "/places add" in await talk.text("/weather everyone")
    await talk.say("/home Paris")
    await talk.say("/places add 妈妈 = 上海")

    home, mother = (await talk.press(await talk.say("/places"), "")).cards[0].lines[:2]

    assert "03:00" in home and "28°C" in home
    assert mother.startswith("妈妈") and "10:00" in mother and "11°C" in mother
    assert "Thu 15 Jan" in await talk.text("/language en") + await talk.text("/weather everyone tomorrow")


@pytest.mark.parametrize(("command", "answer"), [("/air", "US AQI 30"), ("/warnings", "official warnings")])
async def test_everyone_is_told_what_the_command_asks_for(talk, command, answer):
    assert "/places add" in await talk.text(f"{command} everyone")
    await talk.say("/home Oslo")
    await talk.say("/places add Mum = Leeds")

    home, mum = (await talk.say(f"{command} everyone")).cards

    assert "Oslo" in home.title and "Leeds" in mum.title
    assert answer in home.text and answer in mum.text


async def test_names_are_offered_first_and_erased(talk):
    await talk.say("/places add Lavinia = Leeds")

    assert talk.assistant.suggest_places(talk.message("la"))[0].value == "Lavinia"
    await talk.say("/forget confirm")
    assert b"Lavinia" not in talk.on_disk() and not labels(await talk.say("/places"))


async def test_danger_at_anyones_place_comes_first(talk):
    talk.open_meteo.weather = lambda latitude, *_: Conditions(gusts=150 if latitude < 0 else 10)
    await talk.say("/home Paris")
    await talk.say("/places add Mum = Sydney")

    first = (await talk.text("/weather everyone")).splitlines()[0]
    assert first.startswith("Mum") and "150 km/h" in first


async def test_a_name_is_looked_for_near_home_and_its_namesake_is_one_press_away(talk):
    await talk.say("/home Atlanta")

    saved = await talk.say("/places add Gran = Birmingham")
    await talk.press(saved, "I meant Birmingham, England")

    assert "Alabama" in saved.text
    assert "Gran = Birmingham, England" in await talk.text("/places")


async def test_a_proposal_offers_the_namesake_and_still_waits_for_a_yes(talk):
    await talk.say("/home Harrogate")

    other = await talk.press(await talk.say("Mum lives in Whitby"), "I meant Whitby, Ontario")

    assert "Mum = Whitby, Ontario" in other.text
    assert "No named places" in await talk.text("/places")


async def test_a_private_home_does_not_choose_the_namesake_in_a_group(talk):
    await talk.say("/home Atlanta")

    saved = await talk.say("/places add Gran = Birmingham", GROUP)

    assert "England" in saved.text


async def test_a_private_place_is_not_followed_in_a_group_and_the_reply_says_why(talk):
    await talk.say("/home Leeds", sender=ADMIN)
    await talk.say("/places add Mum = Oslo", sender=ADMIN)

    home, named = [await talk.text(f"/daily 7:00 {name}", GROUP, ADMIN) for name in ("", "Mum")]

    assert "/home share" in home and "Leeds" not in home
    assert "/places share" in named and "Oslo" not in named


async def test_a_groups_briefing_is_for_its_own_home_when_the_admins_is_private(talk):
    await talk.say("/home Leeds", sender=ADMIN)
    await talk.say("/home group Oslo", GROUP, ADMIN)

    assert "A briefing for Oslo" in await talk.text("/daily 7:00", GROUP, ADMIN)


async def test_a_first_home_is_confirmed_above_its_forecast(talk):
    assert (await talk.text("/home Leeds")).startswith("Your home is now Leeds")


async def test_a_name_for_home_means_the_home_and_not_a_town_called_that(talk):
    await talk.say("/home Leeds")

    assert "flat = Leeds" in await talk.text("/places add flat = home")
    assert "Leeds" not in await talk.text("/places add den = home", GROUP)


async def test_a_newcomer_who_says_where_they_live_is_answered_in_that_language(talk):
    await talk.say("/start")

    assert "常用地点已设为：寿光" in await talk.text("我在山东寿光")
