from django.urls import include, path

from games.rooms.views import actions, own_rooms, room

in_a_room = [
    path("", room.page, name="room"),
    path("poll/", room.poll, name="room_poll"),
    path("panel/", room.panel, name="room_panel"),
    path("chat/", room.talk, name="room_chat"),
    path("qr.svg", room.qr_code, name="room_qr_code"),
    path("games/", room.record, name="room_record"),
    path("join/", actions.join, name="room_join"),
    path("knock/", actions.knock, name="room_knock"),
    path("ready/", actions.answer, name="room_answer"),
    path("go-on/", actions.go_on, name="room_go_on"),
    path("start/", actions.start, name="room_start"),
    path("end-game/", actions.end_game, name="room_end_game"),
    path("leave/", actions.leave, name="room_leave"),
    path("terms/", actions.set_terms, name="room_terms"),
    path("bots/", actions.add_bot, name="room_add_bot"),
    path("companions/", actions.add_companion, name="room_add_companion"),
    path("name/", actions.rename, name="room_rename"),
    path("lock/", actions.set_locked, name="room_lock"),
    path("link/", actions.renew_link, name="room_renew_link"),
    path("members/<int:member_id>/youngest/", actions.mark_youngest, name="room_youngest"),
    path("members/<int:member_id>/remove/", actions.remove, name="room_remove"),
    path("members/<int:member_id>/readmit/", actions.readmit, name="room_readmit"),
    path("members/<int:member_id>/ask/", actions.ask_for_place, name="room_ask"),
    path("requests/<int:request_id>/", actions.answer_request, name="room_answer_request"),
]

urlpatterns = [
    path("play/friends/", own_rooms.play_with_friends, name="new_table"),
    path("rooms/", own_rooms.listed, name="rooms"),
    path("rooms/<int:reference>/", own_rooms.to_room, name="to_room"),
    # A GET of a POST-only URL is redirected to the nearest parent path that is a page. The id comes
    # after "call/" so that this parent is the list of rooms, not rooms/<id>/.
    path("rooms/call/<int:reference>/", own_rooms.call_the_others, name="call_the_others"),
    path("r/<slug:code>/", include(in_a_room)),
]
