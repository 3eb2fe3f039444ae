"""What an operator does with the bot: run it, set it up, check it and back it up."""
