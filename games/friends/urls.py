from django.urls import path

from games.friends.views import friends, invitations, rooms

urlpatterns = [
    path("friends/", friends.page, name="friends"),
    path("friends/settings/", friends.save_privacy, name="friend_settings"),
    path("friends/new-link/", friends.renew_link, name="renew_friend_link"),
    path("friends/link/<slug:token>/", friends.link, name="friend_link"),
    path("friends/<int:pk>/buttons/", friends.tie, name="tie"),
    path("friends/<int:pk>/ask/", friends.ask, name="ask_friend"),
    path("friends/<int:pk>/accept/", friends.accept, name="accept_friend"),
    path("friends/<int:pk>/decline/", friends.decline, name="decline_friend"),
    path("friends/<int:pk>/end/", friends.end, name="end_friendship"),
    path("friends/<int:pk>/invite/", rooms.invite_to_play, name="invite_to_play"),
    path("friends/<int:pk>/slow/", invitations.slow_match, name="slow_match"),
    path("friends/<int:pk>/invite/slow/", invitations.invite_to_slow_match, name="slow_invite"),
    path("m/<slug:code>/people/", friends.people_at, name="people_at"),
    path("m/<slug:code>/invitations/<int:pk>/send/", invitations.invite, name="invite"),
    path("m/<slug:code>/invitations/<int:pk>/free/", invitations.free_seat, name="free_seat"),
    path("m/<slug:code>/invitations/accept/", invitations.accept, name="accept_invitation"),
    path("m/<slug:code>/invitations/decline/", invitations.decline, name="decline_invitation"),
    path("r/<slug:code>/invitations/<int:pk>/send/", rooms.invite, name="room_invite"),
    path("r/<slug:code>/invitations/<int:pk>/free/", rooms.free_seat, name="room_free_seat"),
    path("r/<slug:code>/slow/", rooms.invite_to_slow_match, name="room_slow_match"),
    path("rooms/accept/<int:reference>/", rooms.accept, name="room_accept"),
    path("rooms/decline/<int:reference>/", rooms.decline, name="room_decline"),
]
