from django.urls import path

from games.slow import views

urlpatterns = [
    path("m/<slug:code>/deadline/", views.deadline, name="deadline"),
    path("m/<slug:code>/missed/", views.missed, name="missed_moves"),
]
