from datetime import UTC, datetime
from zoneinfo import available_timezones

import pytest

from agent.domain.clock.offsets import offset_minutes
from agent.sources.places.zones import clock_of, is_zone_name, named_zones, zone_place

NAMES = {
    "America/Los_Angeles": ["PST", "pdt", "Pacific Standard Time", "pacific", "太平洋时区", "美西時間"],
    "America/New_York": ["ET", "eastern time", "the Eastern time zone", "美东时间", "america/new york"],
    "America/Denver": ["mountain time"],
    "Asia/Shanghai": ["北京时间", "China Standard Time", "Beijing time"],
    "Asia/Tokyo": ["Asia/Tokyo", "ＪＳＴ"],
    "UTC": ["UTC", "utc+0", "协调世界时"],
}
OFFSETS = {
    "UTC+8": 480,
    "gmt -5": -300,
    "UTC+05:30": 330,
    "ＵＴＣ＋０５４５": 345,
    "东八区": 480,
    "西十一区": -660,
}


@pytest.mark.parametrize("zone", NAMES)
def test_names_of_a_zone(zone):
    assert {zone_place(name).zone for name in NAMES[zone]} == {zone}


@pytest.mark.parametrize("typed", OFFSETS)
def test_an_offset_holds_all_year(typed):
    zone = zone_place(typed).zone

    assert {offset_minutes(datetime(2026, month, 1, tzinfo=UTC), zone) for month in (1, 7)} == {
        OFFSETS[typed]
    }


@pytest.mark.parametrize(
    "text", ["", "time", "mountain", "北京", "Japan", "UTC+15", "UTC+1:75", "../etc/passwd"]
)
def test_other_text_is_no_zone(text):
    assert not is_zone_name(text)


def test_the_readers_language_settles_cst_and_the_reference_remembers_it():
    english, chinese = zone_place("CST", "en"), zone_place("cst", "zh")

    assert (english.zone, chinese.zone) == ("America/Chicago", "Asia/Shanghai")
    assert (zone_place(english.reference, "zh"), zone_place(chinese.reference, "en")) == (english, chinese)


def test_every_zone_has_a_short_reference_that_leads_back():
    spoken = [
        name for named in named_zones().values() for name in (named.name.en, named.standard, *named.names)
    ]
    places = [zone_place(name) for name in spoken if name]
    places += map(clock_of, available_timezones() - {"localtime"})

    assert [
        place for place in places if len(place.reference) > 24 or zone_place(place.reference) != place
    ] == []


def test_iana_names_are_shown_as_people_say_them():
    assert clock_of("America/Toronto").name["zh"] == "多伦多时间"
    assert clock_of("Etc/GMT-8").name.en == "UTC+8"


@pytest.mark.parametrize("text", ["/time UTC+12:45", "what time is it in UTC+10:30?"])
async def test_an_offset_that_no_zone_keeps_all_year_is_not_read_as_a_time_in_utc(talk, text):
    assert (await talk.say(text)).outcome == "unknown_place"
