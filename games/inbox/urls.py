from django.urls import path

from games.inbox import views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/poll/", views.poll, name="poll_inbox"),
    path("inbox/<int:pk>/dismiss/", views.dismiss, name="dismiss_line"),
]
