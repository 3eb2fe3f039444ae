"""Telling people before they ask: daily briefings, alerts and watched days."""
