"""Trains the reader's ranker on the conversations in this folder."""
