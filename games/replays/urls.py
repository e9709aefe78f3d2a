from django.urls import include, path

from games.replays.views import history, records, viewer

after_a_match = [
    path("replay/", viewer.page, name="replay"),
    path("replay/positions/", viewer.positions, name="replay_positions"),
    path("record.json", records.record, name="record"),
    path("fair/", records.fair_deal, name="fair_deal"),
]

urlpatterns = [
    path("replays/", history.page, name="replays"),
    path("replays/mine.jsonl", records.own_records, name="own_records"),
    path("m/<slug:code>/", include(after_a_match)),
]
