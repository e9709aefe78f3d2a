from django.urls import include, path

from games.replays.views import files, history, practice, records, viewer

after_a_match = [
    path("replay/", viewer.page, name="replay"),
    path("replay/positions/", viewer.positions, name="replay_positions"),
    path("play-on/", practice.play_on, name="play_on"),
    path("record.json", records.record, name="record"),
    path("fair/", records.fair_deal, name="fair_deal"),
]

urlpatterns = [
    path("replays/", history.page, name="replays"),
    path("replays/open/", files.page, name="open_record"),
    path("replays/open/positions/", files.positions, name="opened_positions"),
    path("replays/mine.jsonl", records.own_records, name="own_records"),
    path("m/<slug:code>/", include(after_a_match)),
]
