from datetime import date
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.visitors import user_or_new_guest, visitor
from games.puzzles import choosing, days, selectors, services
from games.puzzles.models import Answer
from games.puzzles.questions import Question
from games.rules import move_from_json
from games.table.exercises import RatedMove
from games.table.reasons import why
from khouki_site.common.htmx import HtmxRequest

DAYS_A_PAGE = 14


@require_safe
def puzzle(
    request: HttpRequest, day: date | None = None, pool_number: int | None = None
) -> HttpResponse:
    user, question = visitor(request), _question(day, pool_number)
    context = {"question": question, **question.exercise_for(user).page_context()}
    if user and (first := selectors.answer_of(user, question)):
        context |= _verdict_context(user, question, first)
    return render(request, "puzzles/puzzle.html", context)


@require_POST
def answer(
    request: HtmxRequest, day: date | None = None, pool_number: int | None = None
) -> HttpResponse:
    question = _question(day, pool_number)
    move = question.exercise_for(None).posted_move(request.POST.get("move"))
    user = user_or_new_guest(request)
    first, badges = services.answer(user=user, question=question, move=move)
    if not request.htmx:
        return redirect(question)
    context = {"new_badges": badges, "answered_before": move_from_json(first.move) != move}
    context |= _verdict_context(user, question, first)
    return render(request, "puzzles/verdict.html", context)


@require_safe
def another(request: HttpRequest) -> HttpResponse:
    if question := choosing.another_for(visitor(request)):
        return redirect(question)
    messages.success(request, _("You have answered every extra puzzle! Here are the daily ones."))
    return redirect("puzzle_days")


@require_safe
def earlier_days(request: HttpRequest) -> HttpResponse:
    user, today = visitor(request), days.today()
    ages = range((today - days.first()).days + 1)
    page = Paginator(ages, DAYS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "days": selectors.calendar(user, [today - age * days.DAY for age in page]),
    }
    return render(request, "puzzles/days.html", context)


def _question(day: date | None, pool_number: int | None) -> Question:
    if pool_number is None:
        return Question.of_day(day or days.today())
    return Question.of_pool(pool_number)


def _verdict_context(user: User, question: Question, first: Answer) -> dict[str, Any]:
    puzzle, exercise = question.puzzle, question.exercise_for(user)
    made = move_from_json(first.move)
    return {
        **exercise.verdict_context(
            made=RatedMove(made, puzzle.chance(made)),
            best=RatedMove(puzzle.answer, puzzle.chance(puzzle.answer)),
            right=first.right,
        ),
        "question": question,
        "reason": why(puzzle.reason(made), exercise.names, you=True),
        "totals": selectors.totals_for(question),
        "streak": selectors.streaks_of(user).current if first.on_its_day else 0,
        "today_waits": selectors.answer_of(user, Question.of_day(days.today())) is None,
    }
