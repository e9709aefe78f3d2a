from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from games.live.consumers import MatchConsumer, PageConsumer
from games.lobby.consumers import LobbyConsumer
from games.rooms.consumers import RoomConsumer
from games.tournaments.consumers import TournamentConsumer

websocket_urlpatterns = [
    path("ws/lobby/", LobbyConsumer.as_asgi()),
    path("ws/inbox/", PageConsumer.as_asgi()),
    path("ws/m/<slug:code>/", MatchConsumer.as_asgi()),
    path("ws/r/<slug:code>/", RoomConsumer.as_asgi()),
    path("ws/t/<slug:code>/", TournamentConsumer.as_asgi(), {"is_screen": False}),
    path("ws/t/<slug:code>/screen/", TournamentConsumer.as_asgi(), {"is_screen": True}),
    re_path("", WebsocketDenier.as_asgi()),  # Refuse other paths without logging an error.
]
