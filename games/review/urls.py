from django.urls import path

from games.review import views

urlpatterns = [
    path("m/<slug:code>/review/", views.page, name="review"),
    path("m/<slug:code>/review/positions/", views.positions, name="review_positions"),
    path("m/<slug:code>/review/verdict/", views.verdict, name="review_verdict"),
]
