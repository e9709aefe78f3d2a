from django.urls import path

from games.views import account, players

urlpatterns = [
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("players/", players.search, name="players"),
    path("players/<str:name>/", players.profile, name="player"),
    path("accounts/settings/", account.overview, name="account"),
    path("accounts/recovery-code/", account.new_recovery_code, name="new_recovery_code"),
    path("accounts/logout-everywhere/", account.sign_out_everywhere, name="sign_out_everywhere"),
    path("accounts/download/", account.download, name="download_account"),
    path("accounts/delete/", account.delete, name="delete_account"),
]
