import re

from django.urls import include, path

from games.play.views import actions, learning, match, phone

# A match's page, socket, poll and move URLs. If the server keeps a player waiting on one of these,
# the timekeeper restarts their clock.
TABLE_PATHS = re.compile(r"(?:/ws)?/m/([a-z0-9]{12})/(?:poll/|move/)?")

at_a_table = [
    path("", match.page, name="match"),
    path("poll/", match.poll, name="poll"),
    path("panel/", match.panel, name="panel"),
    path("badges/", match.badges, name="badges"),
    path("moves/", match.moves, name="moves"),
    path("qr.svg", match.qr_code, name="qr_code"),
    path("hint/", learning.hint, name="hint"),
    path("join/", actions.join, name="join"),
    path("leave/", actions.leave, name="leave"),
    path("find-others/", actions.find_others, name="find_others"),
    path("bots/", actions.add_bot, name="add_bot"),
    path("companions/", phone.add_companion, name="add_companion"),
    path("hand/", phone.hand, name="hand"),
    path("pace/", actions.set_pace, name="set_pace"),
    path("seats/<int:seat_id>/remove/", actions.remove, name="remove"),
    path("seats/<int:seat_id>/youngest/", actions.mark_youngest, name="mark_youngest"),
    path("seats/<int:seat_id>/ask/", actions.ask_for_seat, name="ask_for_seat"),
    path("removed/<int:user_id>/readmit/", actions.readmit, name="readmit"),
    path("requests/<int:request_id>/", actions.answer_request, name="answer_request"),
    path("ruleset/", actions.set_ruleset, name="set_ruleset"),
    path("start/", actions.start, name="start"),
    path("move/", actions.move, name="move"),
    path("idle/", actions.move_for_idle_player, name="move_for_idle_player"),
    path("resign/", actions.resign, name="resign"),
    path("come-back/", actions.come_back, name="come_back"),
    path("rematch/", actions.rematch, name="rematch"),
]

urlpatterns = [
    path("tips/", learning.tips, name="tips"),
    path("rules/", learning.rules, name="rules"),
    path("m/<slug:code>/", include(at_a_table)),
]
