from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from games.moderation.services.pairs import Pair


def panel_page(request: HttpRequest, name: str, /, **context: Any) -> HttpResponse:
    return render(
        request, f"moderation/panel/{name}.html", admin.site.each_context(request) | context
    )


def address_of(thing: Model | Pair) -> str:
    """Return the URL of the object's detail page in the moderators' admin site."""
    if isinstance(thing, Pair):
        return thing.get_absolute_url()
    route = f"admin:{thing._meta.app_label}_{thing._meta.model_name}_change"
    return reverse(route, args=[thing.pk])
