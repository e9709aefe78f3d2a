from django.urls import include, path

from games.views import actions, chat, home, match, quick_match

at_a_table = [
    path("", match.page, name="match"),
    path("poll/", match.poll, name="poll"),
    path("panel/", match.panel, name="panel"),
    path("moves/", match.moves, name="moves"),
    path("qr.svg", match.qr_code, name="qr_code"),
    path("chat/", chat.talk, name="chat"),
    path("join/", actions.join, name="join"),
    path("leave/", actions.leave, name="leave"),
    path("find-others/", actions.find_others, name="find_others"),
    path("bots/", actions.add_bot, name="add_bot"),
    path("seats/<int:seat_id>/remove/", actions.remove, name="remove"),
    path("seats/<int:seat_id>/youngest/", actions.mark_youngest, name="mark_youngest"),
    path("seats/<int:seat_id>/ask/", actions.ask_for_seat, name="ask_for_seat"),
    path("requests/<int:request_id>/", actions.answer_request, name="answer_request"),
    path("start/", actions.start, name="start"),
    path("move/", actions.move, name="move"),
    path("idle/", actions.move_for_idle_player, name="move_for_idle_player"),
    path("resign/", actions.resign, name="resign"),
    path("come-back/", actions.come_back, name="come_back"),
    path("rematch/", actions.rematch, name="rematch"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("lobby/", home.poll_lobby, name="poll_lobby"),
    path("rules/", home.rules, name="rules"),
    path("play/bot/", home.play_bot, name="play_bot"),
    path("play/friends/", home.new_table, name="new_table"),
    path("play/quick/", quick_match.search, name="quick_match"),
    path("play/quick/cancel/", quick_match.cancel, name="cancel_search"),
    path("play/quick/suspend/", quick_match.suspend, name="suspend_search"),
    path("strip/", quick_match.strip, name="strip"),
    path("m/<slug:code>/", include(at_a_table)),
]
