"""What the fake services share: an aiohttp application on a loopback port."""

from aiohttp import web


class LoopbackServer:
    """Subclasses add routes to `self.app`. Use with `async with`; `self.url` is then the root."""

    def __init__(self):
        self.app = web.Application(client_max_size=20 * 2**20)
        self.port = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    async def __aenter__(self):
        self._runner = web.AppRunner(
            self.app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()
