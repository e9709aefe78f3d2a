"""A page's HTTP requests, on bare streams: a full client would cost more CPU than the server."""

import asyncio
import gzip
from typing import NamedTuple

from tests.benchmarks.players import browser_headers


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    text: str


class Fetcher:
    """Keeps connections alive, and opens another when all are in use, as a browser does."""

    def __init__(self, port, session, address="127.0.0.1"):
        self.port, self.address = port, address
        self.headers = {
            "Host": f"127.0.0.1:{port}",
            "Accept": "*/*",
            "Accept-Encoding": "gzip, deflate",
            **browser_headers(session),
        }
        self._idle = []

    async def fetch(self, path, headers=None, body=None):
        """A POST if there is a body. Raises OSError or EOFError if the connection fails."""
        reader, writer = self._reusable() or await self.connect()
        try:
            writer.write(self.request(path, headers, body))
            status, received = await read_head(reader)
            content = b"" if status in (204, 304) else await _read_body(reader, received)
        except BaseException:
            writer.close()
            raise
        self._idle.append((reader, writer))
        if received.get("content-encoding") == "gzip":
            content = gzip.decompress(content)
        return Response(status, received, content.decode())

    async def connect(self):
        return await asyncio.open_connection("127.0.0.1", self.port, local_addr=(self.address, 0))

    def request(self, path, headers=None, body=None):
        headers = self.headers | (headers or {})
        if body is not None:
            headers["Content-Length"] = len(body)
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        return "\r\n".join([*lines, "", body or ""]).encode()

    def close(self):
        while self._idle:
            self._idle.pop()[1].close()

    def _reusable(self):
        while self._idle:
            reader, writer = self._idle.pop()
            if not (reader.at_eof() or writer.is_closing()):
                return reader, writer
            writer.close()
        return None


async def read_head(reader):
    first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    fields = (line.partition(":") for line in lines)
    return int(first.split()[1]), {name.lower(): value.strip() for name, _, value in fields}


async def _read_body(reader, headers):
    if "content-length" in headers:
        return await reader.readexactly(int(headers["content-length"]))
    body = b""
    while size := int(await reader.readuntil(b"\r\n"), 16):
        body += (await reader.readexactly(size + 2))[:-2]
    await reader.readexactly(2)
    return body
