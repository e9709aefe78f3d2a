from django.urls import path

from games.watch import views

urlpatterns = [path("watch/", views.page, name="watch")]
