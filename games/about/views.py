from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.about import cookies, retention
from games.about.models import Operator, Page


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return _render(request, Page.ABOUT)


@require_safe
def conduct(request: HttpRequest) -> HttpResponse:
    return _render(request, Page.CONDUCT)


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    return _render(request, Page.PRIVACY, kept=retention.what_is_kept(), cookies=cookies.in_use())


def _render(request: HttpRequest, page: Page, **context: Any) -> HttpResponse:
    operator = Operator.current()
    context |= {"page": page, "operator": operator, "paragraphs": operator.paragraphs_on(page)}
    return render(request, f"about/{page}.html", context)
