from django.urls import path

from games.review import views

urlpatterns = [
    path("m/<slug:code>/review/", views.page, name="review"),
    path("m/<slug:code>/review/positions/", views.positions, name="review_positions"),
    path("m/<slug:code>/review/verdict/", views.verdict, name="review_verdict"),
    path("m/<slug:code>/review/<int:number>/", views.try_again, name="try_again"),
    path("m/<slug:code>/review.json", views.as_file, name="review_file"),
]
