from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, include, path, reverse

from accounts.models import User
from accounts.views import logout, next_url
from accounts.visitors import signed_in, visitor
from games.moderation.models import Case
from games.moderation.panel import figures, operator, pages, pairs, second_factor, teamwork
from games.moderation.panel.listings import LISTINGS
from games.moderation.services import rights
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed

STAFF_WRITES = RateLimit("staff-writes", 600, 3600)


class Panel(admin.AdminSite):
    def __init__(self) -> None:
        super().__init__()
        self.disable_action("delete_selected")
        for model, listing in LISTINGS.items():
            self.register(model, listing)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Replaces the admin's URLs, so that sign-in goes through the site's throttled view."""
        return [
            path("", self.admin_view(pages.front), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", logout, name="logout"),
            path("pause/", self.admin_view(pages.flood_pause), name="flood_pause"),
            path("controls/", self.admin_view(pages.site_controls), name="controls"),
            path("controls/operator/", self.admin_view(operator.edit), name="operator"),
            path("figures/", self.admin_view(figures.page), name="figures"),
            path("handbook/", self.admin_view(pages.handbook), name="handbook"),
            path("code/", self.staff_view(second_factor.ask_for_code), name="code"),
            path("second-factor/", self.staff_view(second_factor.manage), name="second_factor"),
            *self.case_work_urls(),
            *(
                path(f"{listing.folder}/", include(self.get_model_admin(model).urls))
                for model, listing in LISTINGS.items()
            ),
        ]

    def case_work_urls(self) -> list[URLPattern]:
        """The URLs for working on cases, notes and pairs of players.

        A GET of a POST-only URL is redirected to the nearest page above it in the path. Ids come
        last, so that "cases/take/7/", for example, leads to the list at "cases/".
        """
        view, note = self.admin_view, self.admin_view(teamwork.write_note)
        pair = "<int:one>/<int:other>"
        return [
            path("cases/take/<int:pk>/", view(teamwork.take), name="take_case"),
            path("cases/give-back/<int:pk>/", view(teamwork.give_back), name="give_back_case"),
            path("cases/pass-up/<int:pk>/", view(teamwork.pass_up), name="pass_up_case"),
            path("cases/note/<int:pk>/", note, {"model": Case}, name="case_note"),
            path("players/note/<int:pk>/", note, {"model": User}, name="player_note"),
            path("notes/remove/<int:pk>/", view(teamwork.remove_note), name="remove_note"),
            path(f"pairs/{pair}/", view(pairs.pair_page), name="pair"),
            path(f"pairs/review/{pair}/", view(pairs.review_pair), name="review_pair"),
        ]

    def has_permission(self, request: HttpRequest) -> bool:
        user = visitor(request)
        return user is not None and rights.is_active_staff(user)

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def past_the_second_factor(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            return second_factor.redirect_if_unverified(request) or view(request, *args, **kwargs)

        return self.staff_view(past_the_second_factor)

    def staff_view(self, view: Callable[..., Any]) -> Any:
        @wraps(view)
        def for_staff(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if request.method == "POST":
                STAFF_WRITES.hit(request.user.pk)
            if "%00" in request.GET.urlencode():
                return redirect(request.path)  # PostgreSQL rejects NUL characters in queries.
            return view(request, *args, **kwargs)

        return super().admin_view(for_staff)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Redirect to the site's own sign-in page instead of showing the admin's login form."""
        wanted = next_url(request) if "next" in request.GET else reverse("admin:index")
        if self.has_permission(request):
            return redirect(wanted)
        if (user := visitor(request)) and user.is_registered:
            raise NotAllowed
        return redirect_to_login(wanted)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"open_count": Case.objects.open().visible_to(signed_in(request)).count}
