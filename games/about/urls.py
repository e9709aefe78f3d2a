from django.urls import path

from games.about import search_engines, views

urlpatterns = [
    path("about/", views.about, name="about"),
    path("conduct/", views.conduct, name="conduct"),
    path("privacy/", views.privacy, name="privacy"),
    path("robots.txt", search_engines.robots_txt, name="robots"),
]
