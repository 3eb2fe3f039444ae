"""Facts into cards, charts and sentences, in the reader's language and units."""
