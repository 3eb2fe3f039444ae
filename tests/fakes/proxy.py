"""An HTTP or SOCKS5 proxy that relays everything to one loopback port."""

import asyncio
from contextlib import asynccontextmanager, suppress


async def _pipe(source, sink, record):
    with suppress(ConnectionError):
        while data := await source.read(65536):
            record += data
            sink.write(data)
    sink.close()


@asynccontextmanager
async def proxy_to(port, scheme):
    """Yields the proxy's URL, and the bytes that clients have sent through it."""
    relayed = bytearray()

    async def relay(reader, writer):
        if scheme != "http":
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):  # no authentication, then connected
                await reader.read(512)
                writer.write(answer)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(_pipe(reader, far_writer, relayed), _pipe(far_reader, writer, bytearray()))

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    try:
        yield f"{scheme}://127.0.0.1:{server.sockets[0].getsockname()[1]}", relayed
    finally:
        server.close()
