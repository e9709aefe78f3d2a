"""Middleware that redirects a mangled URL, or a GET of a POST-only URL, to the intended page.

Messaging apps include nearby punctuation and direction marks in a link, and people retype links in
capitals or Persian digits. Cleaning URLs here means that no view has to.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from urllib.parse import quote, unquote, urlencode

from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import Resolver404, is_valid_path, resolve

from khouki_site.common import errors
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler
from khouki_site.common.persian import fold, tidy
from khouki_site.common.refusals import Invalid

LONGEST_PATH, LONGEST_QUERY = 500, 2000  # Longer URLs cannot be ours, so they are not cleaned.
SEARCH_BOXES = ("q", "player")  # Search text is left alone here: the search forms clean it.

_CLEAN_QUERY = re.compile(r"[a-z0-9=&]*")
_OPENING = re.compile(r"""[(\[{<«“‘"']""")
# Match a query value with the rest of a sentence stuck to it, such as the "2)," in "?page=2),".
_VALUE_THEN_WORDS = (
    re.compile(r"(\d+)(?:[/_-]+|[.,;:!?)،؛؟»]\D*)"),
    re.compile(r"([a-z0-9]+)(?:\s|[^\x00-\x7f\d])\D*"),
)
# Characters at which a URL path may end and the surrounding sentence resume, in the order to try.
_PATH_ENDS = (
    re.compile(r"[\s,;:!?)،؛؟»]"),
    re.compile(r"[^\x00-\x7f\d]"),
    re.compile(r"""[.&#<>"'(\[\]*|]|https?:"""),
)
# Matches a query string left in the path because its "?" was percent-encoded or typed as "؟".
_QUERY_IN_PATH = re.compile(r"[?؟&]([A-Za-z]+=.*)")
_MAY_END_A_VALUE = "-_/=+$#@%&\0"
_KEYWORD = re.compile(r"[a-z\d/-]+")
_NAME_END = re.compile(r"[,;!?،؛؟]")


def forgiving_links(get_response: Handler) -> Handler:
    def middleware(request: HtmxRequest) -> HttpResponse:
        is_link = request.method in ("GET", "HEAD") and not request.htmx
        if is_link and (query := _clean_query(request)) is not None:
            path = _clean_path(request.path) if not is_valid_path(request.path) else request.path
            if path:
                return _redirect(path, query)
        response = get_response(request)
        if response.status_code == 405:
            if is_link:
                return _redirect(_page_above(request.path))
            explained = errors.error_response(request, Invalid.reason, 405)
            explained["Allow"] = response["Allow"]
            return explained
        if is_link and response.status_code == 404:
            path = _clean_path(request.path)
            if path and path != request.path:
                return _redirect(path, (request.GET or _query_in(request.path)).urlencode())
        return response

    return middleware


def _redirect(path: str, query: str = "") -> HttpResponse:
    return HttpResponseRedirect(quote(path) + (f"?{query}" if query else ""))


def _page_above(path: str) -> str:
    while path != "/":
        path = path.rstrip("/").rpartition("/")[0] + "/"
        if is_valid_path(path):
            break
    return path


def _clean_path(path: str) -> str | None:
    """Return the canonical form of a mangled path, or None if it resembles no URL pattern."""
    if len(unicodedata.normalize("NFKC", unquote(path))) > LONGEST_PATH:
        return None
    for typed in _candidate_segments(tidy(unquote(path))):  # Some apps percent-encode a link twice.
        folded = "/".join(_trim(fold(part), keep="") for part in typed)
        for candidate in (f"/{folded}/" if folded else "/", f"/{folded}"):
            try:
                route = resolve(candidate).route
            except Resolver404:
                continue
            if (given := is_valid_path(path)) and given.route != route:
                return None  # The path already matches a different route, so do not redirect it.
            # A <str:…> segment is a username, so its case and digits are left as typed.
            parts = zip_longest(candidate[1:].split("/"), route.split("/"), typed, fillvalue="")
            return "/" + "/".join(
                _trim(_NAME_END.split(original)[0]) if pattern.startswith("<str:") else part
                for part, pattern, original in parts
            )
    return None


def _candidate_segments(path: str) -> Iterator[list[str]]:
    """Yield the path's segments, and then shorter versions with trailing sentence text cut off."""
    yield _segments(path)
    for end in _PATH_ENDS:
        if segments := _segments(end.split(path)[0]):
            yield segments


def _segments(path: str) -> list[str]:
    return [part for part in path.split("/") if _trim(fold(part), keep="")]


def _query_in(path: str) -> QueryDict:
    found = _QUERY_IN_PATH.search(unquote(path))
    return QueryDict(found[1] if found else "")


def _clean_query(request: HtmxRequest) -> str | None:
    query = request.META.get("QUERY_STRING", "")
    if len(query) > LONGEST_QUERY or _CLEAN_QUERY.fullmatch(query):
        return None
    given = [(key, value) for key, values in request.GET.lists() for value in values]
    cleaned = [_clean_parameter(*pair) for pair in given]
    return urlencode(cleaned, safe="/") if cleaned != given else None


def _clean_parameter(key: str, value: str) -> tuple[str, str]:
    if "=" in key and not value:  # The equals sign was percent-encoded.
        key, _, value = key.partition("=")
    if key.isupper() or key.istitle():
        key, value = key.lower(), value.lower()
    key = key.removeprefix("amp;")
    if key in SEARCH_BOXES:
        return key, value
    for form in _VALUE_THEN_WORDS:
        if found := form.fullmatch(unquote(value)):
            return key, found[1]
    trimmed = value.rstrip("".join(_non_alphanumerics(value, keep=_MAY_END_A_VALUE)))
    # Trailing punctuation usually comes from the sentence around the link. But do not trim free
    # text that would lose only spaces, or a value such as "(a)", which needs its closing bracket.
    is_typed = not _KEYWORD.fullmatch(trimmed) and tidy(value) == tidy(trimmed)
    return key, value if not trimmed or is_typed or _OPENING.search(trimmed) else trimmed


def _trim(text: str, keep: str = "-_") -> str:
    return text.strip("".join(_non_alphanumerics(text, keep)))


def _non_alphanumerics(text: str, keep: str) -> set[str]:
    strays = {char for char in text if unicodedata.category(char)[0] not in "LNM"}
    return (strays | {"\N{VARIATION SELECTOR-16}"}) - set(keep)
