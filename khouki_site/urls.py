from django.contrib import admin
from django.urls import include, path

from khouki_site import service_worker, views

urlpatterns = [
    path("", include("games.urls")),
    path("accounts/", include("accounts.urls")),
    path("admin/", admin.site.urls),
    path("healthz", views.healthz, name="healthz"),
    path("metrics", views.metrics, name="metrics"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("service-worker.js", service_worker.script),
    path("favicon.ico", views.favicon),
]

handler400 = "khouki_site.common.errors.bad_request"
handler403 = "khouki_site.common.errors.forbidden"
handler404 = "khouki_site.common.errors.not_found"
handler500 = "khouki_site.common.errors.server_error"
