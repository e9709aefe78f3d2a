from django.urls import path

from games.offline import views

urlpatterns = [
    path("offline/", views.game, name="offline"),
    path("offline/waiting/", views.waiting, name="offline_waiting"),
    path("khouki.html", views.download, name="single_file"),
]
