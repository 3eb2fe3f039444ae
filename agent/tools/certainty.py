"""get_certainty: how sure a forecast is, judged by whether three models agree."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from agent.asker import Asker
from agent.chat import Card
from agent.domain.figures import Aspect, Figure, FigureKind, date_figures
from agent.domain.question import Focus, Intent, Question, Target
from agent.domain.resolving import period_of
from agent.domain.sources import ModelsSource
from agent.domain.weather.agreement import AgreementFacts
from agent.domain.weather.forecast import DAY
from agent.domain.weather.reach import answering_intent, handed_on
from agent.domain.weather.spans import dates_of, within
from agent.languages.locale import Locale
from agent.replies.weather.agreement import agreement_card
from agent.replies.weather.official import with_dangers
from agent.tools.place_and_time import PlaceAndTimeTool
from agent.tools.side_forecast import SideForecast


@dataclass
class GetCertainty(PlaceAndTimeTool[AgreementFacts]):
    source: ModelsSource
    forecast: SideForecast

    name = "get_certainty"
    intent = Intent.CERTAINTY
    description = "How sure a forecast is."

    async def run(self, question: Question, target: Target, asker: Asker) -> AgreementFacts | Question:
        """The cards of past and usual weather say for themselves what they are worth."""
        place = await asker.locate(target.place, self.places)
        now = place.local(self.clock())
        period, today = period_of(target.when, now), now.date()
        intent = answering_intent(period, Focus.GENERAL, now, self.forecast.days)
        if intent is not Intent.WEATHER:
            return handed_on(question, target, intent)
        days = dates_of(within(period, today, today + self.forecast.days[-1] * DAY))
        runs, weather = await asyncio.gather(
            self.source.model_runs(place), self.forecast.facts(place, period)
        )
        return AgreementFacts(place, question.focus, today, tuple(days), runs, weather)

    def cards(self, facts: Sequence[AgreementFacts], locale: Locale) -> Sequence[Card]:
        return [with_dangers(agreement_card(one, locale), one.weather, locale) for one in facts]

    def figures(self, facts: AgreementFacts) -> Sequence[Figure]:
        """No percentage is among them, since agreement is not a probability."""
        readings = [
            Figure(kind, value, aspect, place=facts.place.name, time=day.date)
            for day in facts.days
            for model in day.models.values()
            for kind, aspect, value in (
                (FigureKind.TEMPERATURE, Aspect.HIGH, model.high),
                (FigureKind.TEMPERATURE, Aspect.LOW, model.low),
                (FigureKind.LENGTH, None, model.precipitation),
                (FigureKind.NUMBER, None, len(day.models)),
                (FigureKind.NUMBER, None, day.wet_models),
            )
        ]
        return [*readings, *(figure for day in facts.days for figure in date_figures(day.date))]
