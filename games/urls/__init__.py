from games.urls import community, learning, play, replays

urlpatterns = [
    *play.urlpatterns,
    *replays.urlpatterns,
    *community.urlpatterns,
    *learning.urlpatterns,
]
