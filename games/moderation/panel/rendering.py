from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def panel_page(request: HttpRequest, name: str, /, **context: Any) -> HttpResponse:
    return render(
        request, f"moderation/panel/{name}.html", admin.site.each_context(request) | context
    )
