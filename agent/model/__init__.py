"""The language model: its providers, what it is told, and the checks on what it says."""
