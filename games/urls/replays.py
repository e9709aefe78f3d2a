from django.urls import include, path

from games.views import history, records, replays, review

after_a_match = [
    path("replay/", replays.page, name="replay"),
    path("replay/positions/", replays.positions, name="replay_positions"),
    path("record.json", records.record, name="record"),
    path("fair/", records.fair_deal, name="fair_deal"),
    path("review/", review.page, name="review"),
    path("review/positions/", review.positions, name="review_positions"),
]

urlpatterns = [
    path("replays/", history.page, name="replays"),
    path("replays/mine.jsonl", records.own_records, name="own_records"),
    path("m/<slug:code>/", include(after_a_match)),
]
