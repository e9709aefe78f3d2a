from datetime import date

from django.urls import path, register_converter

from games.puzzles import views


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)  # Django treats a ValueError as "no match".

    def to_url(self, value: date) -> str:
        return value.isoformat()


register_converter(DayConverter, "day")

urlpatterns = [
    path("puzzle/", views.puzzle, name="puzzle"),
    path("puzzle/<day:day>/", views.puzzle, name="puzzle"),
    path("puzzle/<day:day>/answer/", views.answer, name="answer_puzzle"),
    path("puzzle/days/", views.earlier_days, name="puzzle_days"),
    path("puzzle/more/", views.another, name="another_puzzle"),
    path("puzzle/more/<int:pool_number>/", views.puzzle, name="puzzle"),
    path("puzzle/more/<int:pool_number>/answer/", views.answer, name="answer_puzzle"),
]
