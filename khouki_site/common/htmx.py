from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails


class HtmxRequest(HttpRequest):
    """For annotations: a request that has passed django-htmx's middleware."""

    htmx: HtmxDetails
