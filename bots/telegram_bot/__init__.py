"""The Telegram adapter."""

from bots.telegram_bot.channel import TelegramChannel

__all__ = ["TelegramChannel"]
