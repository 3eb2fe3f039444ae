import pytest

from agent.domain.question import Focus
from agent.domain.when import When
from tests.agent.reading.queries import is_talk, reads_as, weather


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("帮我查一下上海今天天气", weather("上海", when="今天")),
        ("北京明天冷吗", weather("北京", when="明天", focus=Focus.COLD)),
        ("臺南後天會不會下雨？", weather("臺南", when="後天", focus=Focus.RAIN)),
        ("后天刮不刮风", weather(when="后天", focus=Focus.WIND)),
        ("后天要带外套不", weather(when="后天", focus=Focus.COAT)),
        ("ＴＯＲＯＮＴＯ明天天气", weather("ＴＯＲＯＮＴＯ", when="明天")),
        ("whats the wether tmrw in nyc", weather("nyc", when="tmrw")),
        ("IS IT FOGGY IN LIMA RIGHT NOW", weather("LIMA", focus=Focus.FOG)),
        ("tomorrow in Leeds at 5pm, will it rain?", weather("Leeds", when="tomorrow 5pm", focus=Focus.RAIN)),
        ("今晚出去吃饭会下雨吗", weather(when="今晚", focus=Focus.RAIN)),
        ("明天会冷一点吗", weather(when="明天", focus=Focus.COLD)),
        ("明天下午一点冷吗", weather(when="明天下午一点", focus=Focus.COLD)),
        ("do I need a coat tonight", weather(when="tonight", focus=Focus.COAT)),
        ("下周三要穿外套吗", weather(when="下周三", focus=Focus.COAT)),
        ("周末伦敦阴天吗", weather("伦敦", when="周末", focus=Focus.CLOUD)),
        ("weather for my area at three am", weather(when="three am")),
        ("will it stay dry until 6", weather(when="until 6", focus=Focus.RAIN)),
        ("picnic tomorrow?", weather(when="tomorrow")),
        ("Lisbon", weather("Lisbon")),
        ("LISBON FORECAST!!", weather("LISBON")),
        ("WEATHER IN LONDON ON FRIDAY", weather("LONDON", when="FRIDAY")),
        ("WEATHER IN LONDON ON TOMORROW", weather("LONDON ON", when="TOMORROW")),
        ("WEATHER IN LIMA AT 5PM", weather("LIMA", when="5PM")),
        ("What's The Weather In Lima?", weather("Lima")),
        ("成都明天~", weather("成都", when="明天")),
        ("成都天气！", weather("成都")),
        ("when will it cool down", weather(focus=Focus.NEXT_COLD)),
        ("hours of daylight in Lisbon", weather("Lisbon", focus=Focus.SUNSET)),
        ("多伦多明天呢", weather("多伦多", when="明天")),
        ("will it rain on my birthday", weather(when="birthday", focus=Focus.RAIN)),
        ("Toronto sunrise on Sunday?", weather("Toronto", when="Sunday", focus=Focus.SUNRISE)),
        (
            "when can I cycle for two hours on Saturday",
            weather(when="Saturday", focus=Focus.BEST_WINDOW, hours=2),
        ),
        ("周六什么时候适合骑车一个半小时", weather(when="周六", focus=Focus.BEST_WINDOW, hours=2)),
        ("这周哪天适合跑步", weather(when="这周", focus=Focus.BEST_WINDOW)),
        ("上海和北京哪个冷", weather("上海", "北京", focus=Focus.COLDEST)),
        ("which is warmer, Paris, Rome or Madrid?", weather("Paris", "Rome", "Madrid", focus=Focus.WARMEST)),
        ("which day is driest in Leeds next week", weather("Leeds", when="next week", focus=Focus.DRIEST)),
        ("is it colder than yesterday", weather(focus=Focus.VERSUS_YESTERDAY)),
        ("明天比今天冷吗", weather(when="明天", focus=Focus.VERSUS_YESTERDAY)),
    ],
)
def test_a_question_gives_its_place_period_and_focus(reader, text, query):
    assert reads_as(reader.read(text), query)


@pytest.mark.parametrize(
    ("focus", "english", "chinese"),
    [
        (Focus.UMBRELLA, "should I grab a brolly", "要不要带伞"),
        (Focus.COAT, "what should I wear tomorrow", "明天穿什么"),
        (Focus.FROST, "will there be frost tonight", "今晚会结冰吗"),
        (Focus.SUNSCREEN, "is sunblock needed tomorrow?", "明天用不用防晒"),
        (Focus.LAUNDRY, "can I hang the washing out today", "明天能晒被子吗"),
        (Focus.RAIN_START, "what time will it start raining", "几点开始下雨"),
        (Focus.RAIN_STOP, "when will the rain ease off", "这雨下到几点"),
        (Focus.SUNSET, "what time does it get dark", "几点天黑"),
        (Focus.AIR, "air quality in Delhi", "石家庄PM2.5多少"),
        (Focus.UV, "how strong is the UV", "紫外线强不强"),
        (Focus.WETTEST, "wettest day this week", "这周哪天雨最大"),
        (Focus.HOURLY, "hourly forecast", "逐小时天气"),
        (Focus.GENERAL, "how muggy and gusty is it?", "湿度和风力怎么样"),
    ],
)
def test_both_languages_reach_each_focus(reader, focus, english, chinese):
    assert [query.focus for text in (english, chinese) for query in reader.read(text).questions] == [
        focus,
        focus,
    ]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("weather in London Ontario", ["London Ontario"]),
        ("weather in Springfield, IL", ["Springfield, IL"]),
        ("weather in portland, or", ["portland, or"]),
        ("weather in Portland or Seattle", ["Portland", "Seattle"]),
        ("weather in Paris in Texas", ["Paris in Texas"]),
        ("weather in Trinidad and Tobago", ["Trinidad and Tobago"]),
        ("weather in St. John's", ["St. John's"]),
        ("weather in the US", ["US"]),
        ("what's London's weather", ["London"]),
        ("weather on the east coast", ["east coast"]),
        ("weather in nice", ["nice"]),
        ("nice weather tomorrow?", []),
        ("is it raining in Windy Little Nowhere", ["Windy Little Nowhere"]),
        ("weather at -33.87, 151.21", ["-33.87, 151.21"]),
        ("weather at the airport in Denver", ["Denver"]),
        ("Google, is it raining?", []),
        ("我能指望明天是晴天吗", []),
        ("加拿大冷吗", ["加拿大"]),
        ("今天江阴冷吗", ["江阴"]),
        ("今天黑龙江冷吗", ["黑龙江"]),
        ("今天大同会下雨吗", ["大同"]),
        ("weather in Round Rock", ["Round Rock"]),
        ("奥姆斯韦克会更凉爽吗", ["奥姆斯韦克"]),
        ("昆明天气", ["昆明"]),
        ("九寨沟明天下雨吗", ["九寨沟"]),
        ("犹他州冷吗", ["犹他州"]),
        ("广东省深圳市南山区天气", ["广东省深圳市南山区"]),
        ("北京上海哪个热", ["北京", "上海"]),
    ],
)
def test_places_are_whole_and_as_typed(reader, text, places):
    assert [list(query.places) for query in reader.read(text).questions] == [places]


@pytest.mark.parametrize(
    "text",
    [
        *("Thanks", "Hi", "Nice", "Reading", "Mobile", "David", "你好", "和平", "明天见", "", "👍", "?"),
        *("set the oven temperature to 200", "play Purple Rain", "find Stormy Weather", "I love rainy days"),
        *(
            "Water boils at what temperature?",
            "how hot is the sun",
            "what causes thunderstorms",
            "it's cold today",
        ),
        *(
            "send the forecast to my boss",
            "where is my umbrella",
            "remind me to bring my umbrella",
            "are you cold",
        ),
        *("今天天气真好", "台风是怎么形成的", "你冷吗", "雨伞多少钱", "北京有什么好玩的", "提醒我带伞"),
        *("which cities are raining now", "今年有几个台风"),
        *("风速调大", "降低温度", "what does overcast mean"),
        *("今天有风险吗", "is it warm in here", "I like it when it rains", "Oslo to Rome at 5pm"),
    ],
)
def test_other_talk_is_left_alone_even_by_the_loose_reading(reader, text):
    assert is_talk(reader.read(text))


@pytest.mark.parametrize(
    "text",
    [
        "tell Sam it will rain tomorrow",
        "weather in Oslo, Rome, Lima, Cairo, Delhi and Tokyo",
        "weather in Oslo " + "and so on " * 50,
    ],
)
def test_a_place_or_day_is_never_dropped_silently(reader, text):
    assert reader.read(text).questions == ()


def test_a_day_that_cannot_be_known_is_handed_on(reader):
    assert reader.read("will it rain at the start of term").questions[0].when == When("start of term")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        *(("淘宝天气", "淘宝"), ("will it rain at the quarry", "quarry"), ("山上冷吗", "山上")),
        *(("is it raining at the airport", "airport"), ("how's the weather in my hometown", "hometown")),
    ],
)
def test_an_unknown_place_is_not_taken_for_home(reader, text, word):
    assert [query.places for query in reader.read(text).questions] == [(word,)]


def test_unknown_words_in_the_story_are_passed_over(reader):
    text = "my knees ache terribly, plus grandma reckons otherwise: will it rain in Leeds?"
    assert reads_as(reader.read(text), weather("Leeds", focus=Focus.RAIN))
