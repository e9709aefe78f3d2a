from django.urls import path

from games.players.views import account, name_and_face, profiles, progress

urlpatterns = [
    path("leaderboard/", profiles.leaderboard, name="leaderboard"),
    path("players/", profiles.search, name="players"),
    path("players/<str:name>/", profiles.profile, name="player"),
    path("progress/", progress.progress, name="progress"),
    path("accounts/settings/", account.overview, name="account"),
    path("accounts/name-and-face/", name_and_face.name_and_face, name="name_and_face"),
    path("accounts/logout-everywhere/", account.sign_out_everywhere, name="sign_out_everywhere"),
    path("accounts/download/", account.download, name="download_account"),
    path("accounts/delete/", account.delete, name="delete_account"),
]
