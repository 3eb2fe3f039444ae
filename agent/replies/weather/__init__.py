"""Weather facts as cards."""

from agent.replies.weather.briefing import briefing_card
from agent.replies.weather.cards import weather_cards

__all__ = ["briefing_card", "weather_cards"]
