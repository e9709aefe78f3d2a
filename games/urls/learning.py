from django.urls import path

from games.views import learning

urlpatterns = [
    path("play/guided/", learning.play_guided, name="play_guided"),
    path("m/<slug:code>/hint/", learning.hint, name="hint"),
]
