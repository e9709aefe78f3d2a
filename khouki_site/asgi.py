import os
from contextlib import suppress
from functools import partial
from typing import Any

from autobahn.exception import Disconnected
from django.conf import settings
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "khouki_site.settings")
pages = get_asgi_application()

from channels.routing import ProtocolTypeRouter  # noqa: E402
from servestatic import ServeStaticASGI  # noqa: E402

from khouki_site import jobs, routing  # noqa: E402
from khouki_site.common import counters  # noqa: E402

router = ProtocolTypeRouter(
    {
        "http": ServeStaticASGI(
            pages,
            root=settings.STATIC_ROOT,
            prefix=settings.STATIC_URL,
            immutable_file_test=r"\.[0-9a-f]{12}\.",
        ),
        "websocket": routing.sockets,
    }
)


async def application(scope: Any, receive: Any, send: Any) -> None:
    jobs.start()  # Daphne has no lifespan events; `serve` starts this before any request.
    if scope["type"] == "websocket":
        with counters.SOCKETS.track_inprogress():
            await router(scope, receive, partial(_send_unless_closing, send))
    else:
        await router(scope, receive, send)


async def _send_unless_closing(send: Any, message: Any) -> None:
    # Daphne raises for a socket that is half closed, which would cut a broadcast short.
    with suppress(Disconnected):
        await send(message)
