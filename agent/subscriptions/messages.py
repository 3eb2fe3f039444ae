"""The turn of a scheduled message: what to say, if it is still wanted and still in time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agent.asker import Asker
from agent.chat import Reply
from agent.domain.errors import ServiceUnreachable
from agent.domain.period import Clock
from agent.domain.place import Place
from agent.domain.question import Intent, Question, Target
from agent.domain.response import Response
from agent.domain.subscriptions.rules import MAX_LATENESS, Alert, Briefing, WarningAlert, Watch
from agent.domain.warnings import Coverage
from agent.domain.when import When
from agent.replies.problems import word_problem
from agent.replies.subscriptions import alert_card, change_card
from agent.replies.warnings import notice_card, report_cards, state_of
from agent.replies.weather import briefing_card
from agent.sources.warnings.service import Warnings
from agent.sources.weather import Weather
from agent.store.subscriptions import Subscriptions
from agent.subscriptions.occasions import OCCASION
from agent.tools.toolbox import Toolbox
from agent.tools.weather import weather_offers

_NOTICEABLY_LATE = timedelta(minutes=10)
_GRACE = timedelta(minutes=5)  # for one that was posted just in time, to get through the mailbox

_SILENCE = Response(Reply(outcome="skipped"))


@dataclass(frozen=True)
class Messages:
    subscriptions: Subscriptions
    weather: Weather
    toolbox: Toolbox
    clock: Clock
    warnings: Warnings

    async def write(self, asker: Asker) -> Response:
        occasion = OCCASION.validate_json(asker.incoming.text)
        subscription = self.subscriptions.get(occasion.subscription)
        if subscription is None:
            return _SILENCE
        place, now = subscription.place, self.clock().astimezone(subscription.zone)
        match subscription.rule:
            case Alert() as alert:
                if occasion.spell is None or occasion.spell.end <= now:
                    return _SILENCE
                card, day = alert_card(alert, occasion.spell, place, now, asker.locale, occasion.credit), None
            case Watch(day):
                if occasion.change is None or day < now.date():
                    return _SILENCE
                card = change_card(*occasion.change, day, place, asker.locale, occasion.credit)
            case WarningAlert():
                if occasion.news is None or occasion.news.warning.is_over(now):
                    return _SILENCE
                card = notice_card(occasion.news.warning, occasion.news.has_risen, place, now, asker.locale)
                return Response(Reply(cards=(card,)), context=Question(Intent.WEATHER).at(place.reference))
            case Briefing() as briefing:
                return await self._briefing(briefing, place, occasion.at, asker)
        context = Question(Intent.WEATHER, (Target(place.reference, When.on(day) if day else None),))
        return Response(Reply(cards=(card,)), context=context)

    async def _briefing(self, briefing: Briefing, place: Place, due: datetime, asker: Asker) -> Response:
        locale, late = asker.locale, self.clock() - due
        if late > MAX_LATENESS + _GRACE:
            return _SILENCE
        if briefing.everyone:
            question = Question(Intent.EVERYONE, (Target(None, briefing.about),))
            response = await self._answer(question, asker.places, asker)
        elif briefing.about:
            question = Question(Intent.WEATHER, (Target(place.reference, briefing.about),))
            response = await self._answer(question, [place], asker)
        else:
            response = await self._today(place, asker)
        notes = [response.reply.note]
        if not response.reply.cards:
            name = locale.say("everyone") if briefing.everyone else locale.name(place.name)
            notes.insert(0, locale.say("I have no briefing for {place} today.", place=name))
        elif late >= _NOTICEABLY_LATE:
            notes.append(
                locale.say("Sorry this is late: it was due at {time}.", time=locale.clock(place.local(due)))
            )
        return replace(response, reply=replace(response.reply, note="\n".join(filter(None, notes))))

    async def _answer(self, question: Question, places: Iterable[Place], asker: Asker) -> Response:
        """Answer as if it were asked.

        A briefing is relied on, so it also admits a failed check for warnings.
        """
        response = await self.toolbox.show(await self.toolbox.run([question], asker), asker)
        reports = map(self.warnings.known, places)
        failed = next((one for one in reports if one.coverage is Coverage.FAILED and not one.warnings), None)
        if failed is None or (state := state_of(failed, asker.locale)) in response.reply.text:
            return response
        note = "\n".join(filter(None, (response.reply.note, state)))
        return replace(response, reply=replace(response.reply, note=note))

    async def _today(self, place: Place, asker: Asker) -> Response:
        context = Question(Intent.WEATHER).at(place.reference)
        forecast = self.weather.air.beside(place, self.weather.briefing_facts(place), is_briefing=True)
        try:
            facts = await self.warnings.beside(place, forecast)
        except ServiceUnreachable as problem:
            report = self.warnings.known(place)
            cards = tuple(report_cards(report, asker.locale)) if report.warnings else ()
            reply = Reply(word_problem(problem, asker.locale), cards=cards, outcome=problem.outcome)
            return Response(reply, context=context)
        return Response(
            Reply(cards=(briefing_card(facts, asker.locale),)), weather_offers(facts, asker), context
        )
