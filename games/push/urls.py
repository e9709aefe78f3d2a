from django.urls import path

from games.push import views

urlpatterns = [
    path("inbox/push/on/", views.turn_on, name="push_on"),
    path("inbox/push/off/", views.turn_off, name="push_off"),
    path("inbox/push/renewal/", views.renewal),
]
