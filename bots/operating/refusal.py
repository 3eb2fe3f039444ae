"""How an operator's command declines."""


class Refusal(Exception):
    """One line with the cause and what to do. The command exits 1."""
