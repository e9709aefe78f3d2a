"""Views that replay an uploaded record. They are expensive, so they run at the lowest priority."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from games.replays import faults, opening, rates
from games.replays.positions import batch_around, position_html
from games.replays.views.viewer import ReplayRequest, positions_response
from games.rules import BadRecord
from games.rules.reader import record_from_json
from games.rules.record import Record
from khouki_site.common.admission import file_download, takes_upload
from khouki_site.common.refusals import FileTooLarge
from khouki_site.common.resending import repeatable


class RecordFileForm(forms.Form):
    record = forms.FileField(
        label=_("The record's file"),
        allow_empty_file=True,  # The record parser gives its own error for an empty file.
        error_messages={"required": _("Choose a file first.")},
    )

    def __init__(self, request: HttpRequest) -> None:
        data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        super().__init__(data, files, label_suffix="")
        self.request = request

    def clean_record(self) -> Record:
        file = self.cleaned_data["record"]
        if file.size > opening.LARGEST_FILE:
            raise forms.ValidationError(str(FileTooLarge(opening.LARGEST_FILE)), code="large")
        content = file.read()
        # Each move is a JSON object, so counting "{" gives an upper bound on moves before parsing.
        rates.charge(rates.FILES, self.request, moves=content.count(b"{"))
        try:
            return opening.read(content)
        except BadRecord as error:
            message = gettext("This file cannot be shown: %(reason)s.")
            message %= {"reason": faults.explained(error)}
            raise forms.ValidationError(message, code="bad") from None


@file_download
@takes_upload(most_bytes=opening.LARGEST_FILE)
@repeatable
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    form = RecordFileForm(request)
    if form.is_valid():
        return _replay(request, form.cleaned_data["record"])
    context = {
        "form": form,
        "most_bytes": opening.LARGEST_FILE,
        "most_kilobytes": opening.LARGEST_FILE // 1024,
        "too_large": str(FileTooLarge(opening.LARGEST_FILE)),
    }
    return render(request, "replays/open.html", context, status=400 if form.errors else 200)


@file_download
@require_POST
def positions(request: HttpRequest) -> HttpResponse:
    unpacked = opening.unpack(request.POST.get("record", ""))
    rates.charge(rates.BATCHES, request, moves=len(unpacked["moves"]))
    record = record_from_json(unpacked)
    replay, moves, viewpoint = ReplayRequest.within(opening.as_replay(record), request)
    batch = batch_around(replay, moves)
    return positions_response({at: position_html(replay, at, viewpoint) for at in batch})


def _replay(request: HttpRequest, record: Record) -> HttpResponse:
    requested = ReplayRequest.within(opening.as_replay(record), request)
    context = {"packed_record": opening.pack(record)}
    return render(request, "replays/opened.html", requested.context(request) | context)
