"""The turn of a scheduled message: what to say, if it is still wanted and still in time."""

from datetime import timedelta

from agent.chat import Reply
from agent.errors import ServiceUnreachable
from agent.language.query import Intent, Query
from agent.period import Clock
from agent.replies.problems import word_problem
from agent.replies.subscriptions import alert_card, change_card
from agent.replies.weather import briefing_card
from agent.store.subscriptions import Subscriptions
from agent.subscriptions.rules import MAX_LATENESS, Alert, Occasion, Subscription, Watch
from agent.subscriptions.scheduler import OCCASION
from agent.turn.asker import Asker
from agent.turn.choosing import outcome_of
from agent.turn.plan import Answer
from agent.turn.render import card_offers
from agent.weather.service import Weather

_NOTICEABLY_LATE = timedelta(minutes=10)
_GRACE = timedelta(minutes=5)  # for one that was posted just in time, to get through the mailbox

_SILENCE = Answer(Reply(outcome="skipped"))


class Messages:
    def __init__(self, subscriptions: Subscriptions, weather: Weather, clock: Clock) -> None:
        self._subscriptions = subscriptions
        self._weather = weather
        self._clock = clock

    async def write(self, asker: Asker) -> Answer:
        occasion = OCCASION.validate_json(asker.incoming.text)
        subscription = self._subscriptions.get(occasion.subscription)
        if subscription is None:
            return _SILENCE
        place, now = subscription.place, self._clock().astimezone(subscription.zone)
        match subscription.rule:
            case Alert() as alert:
                if occasion.spell is None or occasion.spell.end <= now:
                    return _SILENCE
                card, day = alert_card(alert, occasion.spell, place, now, asker.voice), None
            case Watch(day):
                if occasion.change is None or day < now.date():
                    return _SILENCE
                card = change_card(*occasion.change, day, place, asker.voice)
            case _:
                return await self._briefing(subscription, occasion, asker)
        context = Query(Intent.WEATHER, (place.reference,), day.isoformat() if day else None)
        return Answer(Reply(cards=(card,)), context=context)

    async def _briefing(self, subscription: Subscription, occasion: Occasion, asker: Asker) -> Answer:
        voice, place = asker.voice, subscription.place
        late = self._clock() - occasion.at
        if late > MAX_LATENESS + _GRACE:
            return _SILENCE
        context = Query(Intent.WEATHER, (place.reference,))
        try:
            facts = await self._weather.briefing_facts(place)
        except ServiceUnreachable as problem:
            lead = voice.say("I have no briefing for {place} today.", place=voice.name(place.name))
            reply = Reply(f"{lead}\n{word_problem(problem, voice)}", outcome=outcome_of(problem))
            return Answer(reply, context=context)
        note = ""
        if late >= _NOTICEABLY_LATE:
            due = voice.clock(occasion.at.astimezone(subscription.zone))
            note = voice.say("Sorry this is late: it was due at {time}.", time=due)
        return Answer(Reply(note, cards=(briefing_card(facts, voice),)), card_offers([facts], asker), context)
