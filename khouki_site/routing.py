from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import path, re_path

from games.inbox.consumers import InboxConsumer
from games.live.consumers import MatchConsumer
from games.lobby.consumers import LobbyConsumer
from games.tournaments.consumers import TournamentConsumer


class NoSuchSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()


sockets = URLRouter(
    [
        path("ws/lobby/", LobbyConsumer.as_asgi()),
        path("ws/inbox/", InboxConsumer.as_asgi()),
        path("ws/m/<slug:code>/", MatchConsumer.as_asgi()),
        path("ws/t/<slug:code>/", TournamentConsumer.as_asgi(), {"is_screen": False}),
        path("ws/t/<slug:code>/screen/", TournamentConsumer.as_asgi(), {"is_screen": True}),
        re_path("", NoSuchSocket.as_asgi()),
    ]
)
