"""Namesakes ranked by the home and the conversation, and the names that destinations.toml adds."""

import pytest

from agent.sources.places.resolver import Surroundings
from tests.agent.sources.places.test_online import EN, VERMONT, row


@pytest.mark.parametrize(
    ("typed", "home", "shown", "is_doubtful"),
    [
        ("Perth", "Edinburgh", "Perth, Scotland", True),
        ("Perth", "Singapore", "Perth, Western Australia", False),
        ("Florence", "Eugene", "Florence, Oregon", True),
        ("Boston", "Lincoln, UK", "Boston, England", False),
        ("Newport", "Salem, Oregon", "Newport, Oregon", False),
        ("Santa Fe", "Nashville", "Santa Fe, New Mexico", False),
        ("Manali", "Delhi", "Himachal Pradesh", False),
        ("Queenstown", "Brisbane", "New Zealand", False),
        ("Athens", "Chicago", "Greece", True),
        ("London", "Toronto", "London, England", True),
        ("London", "London Ontario", "London, Ontario", False),
        ("西貢", "香港", "Sai Kung", False),
        ("長洲", "香港", "Cheung Chau", False),
        ("大埔", "梅州", "Guangdong", False),
    ],
)
async def test_a_home_counts_by_distance_and_country(places, typed, home, shown, is_doubtful):
    found = await places.choose(typed, near=await places.resolve(home))

    assert shown in EN.place(found.place)
    assert found.is_doubtful is is_doubtful


@pytest.mark.parametrize(
    ("typed", "other", "shown"),
    [("Cordoba", "Seville", "Spain"), ("portland", "Boston", "Maine"), ("London", "Paris", "England")],
)
async def test_another_place_of_the_conversation_ranks_namesakes(places, typed, other, shown):
    for said in (other, (await places.resolve(other)).reference):
        assert shown in EN.place((await places.choose(typed, around=Surroundings((said,)))).place)


async def test_a_namesake_far_from_the_other_places_is_not_offered(places):
    assert (await places.choose("bari", around=Surroundings(("rome", "naples")))).runner_up is None


async def test_a_village_at_home_that_only_the_geocoder_knows_beats_a_small_town_abroad(places, geocoder):
    geocoder.places = [row(1, "Bled", VERMONT, population=900, latitude=44.2, longitude=-72.9)]

    assert (await places.resolve("Bled", near=await places.resolve("Burlington, VT"))).region.en == "Vermont"


async def test_townships_sights_and_resorts_need_no_geocoder(places, geocoder):
    expected = {
        "瑞芳區": "Ruifang, Taiwan", "苗栗卓蘭": "Zhuolan, Taiwan", "將軍澳": "Tseung Kwan O, Hong Kong",
        "五台山": "Mount Wutai, Shanxi, China", "金马仑": "Tanah Rata, Pahang, Malaysia",
        "因弗内斯": "Inverness, Scotland, United Kingdom", "Verbier": "Verbier, Valais, Switzerland",
    }  # fmt: skip

    assert {typed: EN.place(await places.resolve(typed)) for typed in expected} == expected
    assert geocoder.requests == []


@pytest.mark.parametrize(
    ("typed", "meant"), [("Torronto", "Toronto"), ("Zurch", "Zürich"), ("Aachn", "Aachen")]
)
def test_corrections_can_keep_to_the_first_letter(gazetteer, typed, meant):
    assert gazetteer.places(gazetteer.near_misses(typed, same_initial=True))[0].name.en == meant
    assert gazetteer.near_misses("Qoronto") and not gazetteer.near_misses("Qoronto", same_initial=True)


def test_a_chinese_slip_is_corrected_by_its_sound(gazetteer):
    assert [town.name["zh"] for town in gazetteer.places(gazetteer.near_misses("张家介"))] == ["张家界"]
