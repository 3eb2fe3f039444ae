from tests.bots.delivery import office, telegram

__all__ = ["office", "telegram"]
