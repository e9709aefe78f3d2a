import os
from contextlib import suppress
from functools import partial
from typing import Any

import django
from autobahn.exception import Disconnected

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "khouki_site.settings")
django.setup(set_prefix=False)

from games.live.polling import UnchangedPolls  # noqa: E402
from khouki_site import jobs, routing  # noqa: E402
from khouki_site.common import counters  # noqa: E402
from khouki_site.operations.handler import LaneHandler  # noqa: E402
from khouki_site.static_files import StaticFileServer  # noqa: E402

http = StaticFileServer(UnchangedPolls(LaneHandler()))


async def application(scope: Any, receive: Any, send: Any) -> None:
    jobs.start()  # Daphne has no lifespan events; `serve` starts this before any request.
    if scope["type"] == "http":
        await http(scope, receive, send)
    elif scope["type"] == "websocket":
        with counters.SOCKETS.track_inprogress():
            await routing.sockets(scope, receive, partial(_send_unless_closing, send))
    else:
        raise ValueError(f"There is no application for the scope type {scope['type']}.")


async def _send_unless_closing(send: Any, message: Any) -> None:
    # Daphne raises for a socket that is half closed, which would cut a broadcast short.
    with suppress(Disconnected):
        await send(message)
