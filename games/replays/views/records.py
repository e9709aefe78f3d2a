"""Downloading match records, and the page that verifies a fair deal."""

import json
from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET, require_safe

from accounts.visitors import signed_in
from games.matches import history
from games.matches.reveal import reveal
from games.models import Match
from games.replays import fairness, rates
from games.table.words import CARD_NAMES
from khouki_site.common.admission import polled
from khouki_site.common.limits import RateLimit

ARCHIVES = RateLimit("archives", 10, 3600)


@require_safe
def record(request: HttpRequest, code: str) -> HttpResponse:
    match = get_object_or_404(Match, code=code)
    rates.charge(rates.RECORDS, request, moves=match.move_count)
    line = _record_line(match)
    headers = {"Content-Disposition": content_disposition_header(True, f"khouki-{code}.json")}
    return HttpResponse(line, content_type="application/json", headers=headers)


@polled
@require_GET
def own_records(request: HttpRequest) -> StreamingHttpResponse:
    user = signed_in(request)
    ARCHIVES.hit(user.pk)
    own = history.finished_matches(viewer=user, player=user).reverse()
    return StreamingHttpResponse(
        _record_lines(list(own.values_list("pk", flat=True)), translation.get_language()),
        content_type="application/jsonl; charset=utf-8",
        headers={
            "Content-Disposition": content_disposition_header(True, "khouki-records.jsonl"),
            # Disables GZipMiddleware: it gzips each line apart, and browsers unzip only the first.
            "Content-Encoding": "identity",
        },
    )


@require_safe
def fair_deal(request: HttpRequest, code: str) -> HttpResponse:
    match = get_object_or_404(Match, code=code)
    rates.charge(rates.RECORDS, request, moves=match.move_count)
    if match.is_practice:
        return render(request, "replays/no_seal.html", {"match": match})
    audit = fairness.audit_match(match)
    # A long match's piles hold thousands of cards: too many for a loop in the template.
    art = '<i class="card {}" role="img" aria-label="{}"></i>'
    cards = {card: format_html(art, card, name) for card, name in CARD_NAMES.items()}
    context = {
        "match": match,
        "audit": audit,
        "shuffles": [
            (
                shuffle,
                " ".join(shuffle.pile),
                SafeString("".join(cards[card] for card in shuffle.pile)),
            )
            for shuffle in (audit.shuffles if audit else ())
        ],
        "canonical_order": " ".join(match.rules.cards),
    }
    return render(request, "replays/fair_deal.html", context)


def _record_line(match: Match) -> str:
    return json.dumps(reveal(match).to_json(), ensure_ascii=False) + "\n"


def _record_lines(match_ids: list[int], language: str) -> Iterator[str]:
    """Each iteration may run on a different thread, so the language is activated for each line."""
    for match_id in match_ids:
        with translation.override(language):
            line = _record_line(Match.objects.get(pk=match_id))
        yield line
