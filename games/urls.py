from django.urls import include, path

urlpatterns = [
    path("", include("games.lobby.urls")),
    path("", include("games.play.urls")),
    path("", include("games.rooms.urls")),
    path("", include("games.slow.urls")),
    path("", include("games.chat.urls")),
    path("", include("games.inbox.urls")),
    path("", include("games.push.urls")),
    path("", include("games.friends.urls")),
    path("", include("games.tournaments.urls")),
    path("", include("games.replays.urls")),
    path("", include("games.review.urls")),
    path("", include("games.watch.urls")),
    path("", include("games.puzzles.urls")),
    path("", include("games.path.urls")),
    path("", include("games.offline.urls")),
    path("", include("games.players.urls")),
    path("", include("games.about.urls")),
    path("", include("games.moderation.urls")),
]
