from django.urls import path

from games.path import views

urlpatterns = [
    path("path/", views.path_map, name="path"),
    path("path/<int:number>/", views.stage, name="stage"),
]
