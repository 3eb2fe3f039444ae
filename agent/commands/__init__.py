"""Chat commands: one table, which both platforms register and /help prints."""
