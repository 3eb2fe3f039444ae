from datetime import UTC, datetime, timedelta

# A Wednesday: 10:00 in Shanghai, Tuesday 21:00 in Toronto.
START = datetime(2026, 1, 14, 2, 0, tzinfo=UTC)


class FakeClock:
    """Stands still until a test moves it."""

    def __init__(self, now=START):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now = self.now.astimezone(UTC) + timedelta(**span)
