from django.urls import path

from games.lobby import one_phone, views
from games.lobby.quick_match import views as quick_match

urlpatterns = [
    path("", views.home, name="home"),
    path("lobby/", views.poll_lobby, name="poll_lobby"),
    path("matches/", views.all_matches, name="own_matches"),
    path("play/options/", views.options, name="play_options"),
    path("play/bot/", views.play_bot, name="play_bot"),
    path("play/phone/", one_phone.page, name="one_phone"),
    path("play/quick/", quick_match.search, name="quick_match"),
    path("play/quick/cancel/", quick_match.cancel, name="cancel_search"),
    path("play/quick/suspend/", quick_match.suspend, name="suspend_search"),
    path("strip/", quick_match.status_bar, name="status_bar"),
]
