from django.urls import path

from games.chat import views

urlpatterns = [path("m/<slug:code>/chat/", views.talk, name="chat")]
