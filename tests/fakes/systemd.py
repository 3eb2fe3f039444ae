"""systemd's end of the notification socket."""

import asyncio
import socket
from uuid import uuid4


class NotifySocket:
    """Use with `with`. Its address is abstract, because a test's folder can be too long for a socket."""

    def __enter__(self):
        self.address = f"@qingyu-{uuid4().hex}"
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(self.address.replace("@", "\0"))
        self._socket.setblocking(False)
        self._messages = asyncio.Queue()
        asyncio.get_running_loop().add_reader(
            self._socket, lambda: self._messages.put_nowait(self._socket.recv(4096).decode())
        )
        return self

    def __exit__(self, *error):
        self.stop_reading()
        self._socket.close()

    def stop_reading(self):
        asyncio.get_running_loop().remove_reader(self._socket)

    async def next(self):
        return await asyncio.wait_for(self._messages.get(), 60)

    async def next_other_than(self, repeated):
        while (message := await self.next()) == repeated:
            pass
        return message
