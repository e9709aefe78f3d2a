from django.urls import include, path

from games.tournaments.views import actions, full_lists, lists, tournament

in_a_tournament = [
    path("", tournament.page, name="tournament"),
    path("poll/", tournament.poll, {"is_screen": False}, name="poll_tournament"),
    path("panel/", tournament.panel, name="tournament_panel"),
    path("screen/", tournament.screen, name="tournament_screen"),
    path("screen/poll/", tournament.poll, {"is_screen": True}, name="poll_screen"),
    path("players/", tournament.players, name="tournament_players"),
    path("standings/", full_lists.standings, name="tournament_standings"),
    path("rounds/<int:number>/", full_lists.tables, name="tournament_round"),
    path("qr.svg", tournament.qr_code, name="tournament_qr_code"),
    path("results.csv", tournament.results, {"extension": "csv"}, name="tournament_results"),
    path("results.xlsx", tournament.results, {"extension": "xlsx"}, name="tournament_workbook"),
    path("join/", actions.join, name="join_tournament"),
    path("sit-out/", actions.sit_out, name="sit_out"),
    path("take-seat/", actions.take_seat, name="take_seat"),
    path("claim/", actions.claim, name="claim_place"),
    path("claims/<int:claim_id>/", actions.answer_claim, name="answer_claim"),
    path("start/", actions.start, name="start_round"),
    path("call-time/", actions.call_time, name="call_time"),
    path("add-round/", actions.add_round, name="add_round"),
    path("finish/", actions.finish, name="finish_tournament"),
    path("joining/", actions.set_joining, name="set_joining"),
    path("manual/", actions.set_manual, name="set_manual"),
    path("players/<int:entry_id>/remove/", actions.remove, name="remove_entry"),
    path("players/<int:entry_id>/readmit/", actions.readmit, name="readmit_entry"),
    path("players/<int:entry_id>/rename/", actions.rename, name="rename_entry"),
]

urlpatterns = [
    path("join/", lists.join_by_code, name="join_by_code"),
    path("tournaments/", lists.tournaments, name="tournaments"),
    path("tournaments/new/", lists.new_tournament, name="new_tournament"),
    path("tournaments/guide/", lists.guide, name="organisers_guide"),
    path("t/<slug:code>/", include(in_a_tournament)),
]
