from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import path, re_path

from games.inbox.consumers import InboxConsumer
from games.live.consumers import MatchConsumer
from games.lobby.consumers import LobbyConsumer


class NoSuchSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()


sockets = URLRouter(
    [
        path("ws/lobby/", LobbyConsumer.as_asgi()),
        path("ws/inbox/", InboxConsumer.as_asgi()),
        path("ws/m/<slug:code>/", MatchConsumer.as_asgi()),
        re_path("", NoSuchSocket.as_asgi()),
    ]
)
