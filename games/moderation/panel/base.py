"""Base classes for the panel. From ModelAdmin they use only the list page, not the edit forms."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from games.moderation.panel.dossiers import Dossier
from khouki_site.common.dates import start_of
from khouki_site.common.persian import fold
from khouki_site.common.searches import LONGEST_PASTE, linked, sought_name
from khouki_site.common.typed_dates import parse_date
from khouki_site.common.typed_text import as_typed

LONGEST_SEARCH = 100


class Listing(admin.ModelAdmin):  # type: ignore[type-arg]
    folder: ClassVar[str]  # The URL prefix, and the name of the detail template.
    dated_by: ClassVar[str]  # The date field that a search for a date filters on.
    match_code: ClassVar[str]  # The ORM lookup from this model to its match's code.
    actions = None
    list_per_page = 30
    list_max_show_all = 30
    search_fields = ["pk"]  # Only makes the admin show a search box. `search()` does the filtering.
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.url_name = f"{self.opts.app_label}_{self.opts.model_name}"

    def search(self, text: str) -> Q:
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_safe(self.changelist_view))
        return [path("", view, name=f"{self.url_name}_changelist")]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        text = as_typed(search_term[:LONGEST_PASTE])
        return queryset.filter(self.found_by(text)) if text else queryset, False

    def found_by(self, text: str) -> Q:
        """Build the filter for a search: text, a match URL or code, a profile URL or a date."""
        if code := linked(text).get("code"):
            return self.of_match(fold(code))
        words = sought_name(text)[:LONGEST_SEARCH]
        found = self.of_match(fold(words))
        if fold(words):
            found |= self.search(words)
        with suppress(ValueError):
            day = parse_date(text)
            start, end = start_of(day), start_of(day + timedelta(days=1))
            found |= Q(**{f"{self.dated_by}__gte": start, f"{self.dated_by}__lt": end})
        return found

    def of_match(self, code: str) -> Q:
        rows = self.model._default_manager.filter(**{self.match_code: code})
        return Q(pk__in=rows.values("pk"))

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Allow only listed filters. By default a URL can filter on any field, even a password."""
        return any(lookup == getattr(one, "parameter_name", None) for one in self.list_filter)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True  # The admin site has already checked for staff.

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class DetailListing(Listing):
    """A list with a detail page for each row, which shows its facts and possible actions."""

    def facts(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.detail_view)
        return [*super().get_urls(), path("<int:pk>/", view, name=f"{self.url_name}_change")]

    def detail_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self.dossier(request, pk).decide_or_show()

    def dossier(self, request: HttpRequest, pk: int) -> Dossier:
        load = partial(get_object_or_404, self.get_queryset(request), pk=pk)
        return Dossier(request, self.folder, load, partial(self.facts, request))
