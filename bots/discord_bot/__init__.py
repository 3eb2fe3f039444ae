"""The Discord adapter."""

from bots.discord_bot.channel import DiscordChannel

__all__ = ["DiscordChannel"]
