from django.urls import path

from games.moderation import views

urlpatterns = [
    path("report/<int:user_id>/", views.report_player, name="report_player"),
    path("t/<slug:code>/report/", views.report_tournament, name="report_tournament"),
    path("r/<slug:code>/report/", views.report_room, name="report_room"),
    path("sanctions/", views.sanctions, name="sanctions"),
    path("sanctions/<int:sanction_id>/appeal/", views.appeal, name="appeal"),
    path("sanctions/new-name/", views.new_name, name="new_name"),
    path("strip/read/", views.mark_as_read, name="mark_as_read"),
]
