"""Builds agent/places/gazetteer.db and agent/clock/zone_cities.json. docs/places.md credits the sources."""
