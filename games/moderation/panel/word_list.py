import re
import unicodedata
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.models import BlockedWord
from accounts.visitors import signed_in
from accounts.word_search import has_symbols, phrase_key
from games.moderation.panel import pasted_lists
from games.moderation.panel.base import Listing
from games.moderation.panel.rendering import panel_page
from games.moderation.services import words
from khouki_site.common.persian import HALF_SPACE, local_digits, tidy
from khouki_site.common.refusals import Refused
from khouki_site.common.searches import LONGEST_PASTE
from khouki_site.common.typed_text import as_typed

LONGEST_WORD = 50
LONGEST_LIST = 8000  # Characters in a pasted word list. Even in Persian, it fits in one request.
MOST_ERRORS = 5
THE_LIST = "admin:accounts_blockedword_changelist"

_PLAIN_WORD = re.compile(rf"[\w{HALF_SPACE}]+")


class WordsForm(forms.Form):
    """Blocked words, one on each line."""

    # No `max_length` here, because browsers would silently truncate a long paste.
    word = forms.CharField(
        label=_("Words or phrases to block"),
        help_text=_("One on each line."),
        error_messages={"required": _("Please fill this in.")},
        widget=forms.Textarea({"dir": "auto"}),
    )
    anywhere = forms.BooleanField(
        label=_("also inside other words"),
        help_text=_("Leave this off for short words, which innocent words often contain."),
        required=False,
    )

    def __init__(self, data: dict[str, Any] | None = None, *, rows: int = 10) -> None:
        super().__init__(data, label_suffix="")
        self.with_symbols: list[str] = []
        self.fields["word"].widget.attrs["rows"] = rows

    def clean_word(self) -> list[str]:
        if len(text := self.cleaned_data["word"]) > LONGEST_LIST:
            raise forms.ValidationError(_("Please paste at most 8,000 characters at a time."))
        lines = [line for line in map(tidy, text.splitlines()) if line]
        if not lines:
            raise forms.ValidationError(_("Please fill this in."))
        self.with_symbols = [line for line in lines if has_symbols(line) and _can_be_blocked(line)]
        if unfit := [line for line in lines if not _can_be_blocked(line)]:
            message = _("“%(word)s” cannot be added: a blocked word has 2 to 50 letters or digits.")
            shown = (Truncator(line).chars(LONGEST_WORD) for line in unfit[:MOST_ERRORS])
            raise forms.ValidationError([message % {"word": line} for line in shown])
        if not words.not_listed(BlockedWord(word=line) for line in lines):
            raise forms.ValidationError(
                _("This is on the list already, perhaps spelled another way.")
            )
        return lines

    def words(self) -> list[BlockedWord]:
        anywhere = self.cleaned_data["anywhere"]
        return [BlockedWord(word=word, anywhere=anywhere) for word in self.cleaned_data["word"]]


def _can_be_blocked(line: str) -> bool:
    key = phrase_key(line)
    only_punctuation = all(unicodedata.category(char)[0] == "P" for char in key)
    return len(line) <= LONGEST_WORD and len(key) >= 2 and not only_punctuation


def _draft(typed: str, step: str | None) -> str:
    """Split pasted text into one entry a line. Confirmed or overlong text is left as typed."""
    if step == "confirm" or len(typed) > LONGEST_LIST:
        return typed
    return "\n".join(typed.split() if step == "split" else pasted_lists.entries(typed))


class Words(Listing):
    folder = "words"
    change_list_template = "moderation/panel/lists/words.html"

    def found_by(self, text: str) -> Q:
        """Find the blocked words that the text triggers or, failing that, those containing it."""
        key, listed = phrase_key(text), BlockedWord.objects.all()
        found = listed.matching(text) or [word for word in listed if key and key in word.key]
        return Q(pk__in=[word.pk for word in found])

    def get_urls(self) -> list[URLPattern]:
        staff_only = self.admin_site.admin_view
        return [
            *super().get_urls(),
            path("add/", staff_only(self.add), name="add_word"),
            path("starter/", staff_only(require_POST(self.add_starter)), name="add_starter_words"),
            path("<int:pk>/remove/", staff_only(require_POST(self.remove)), name="remove_word"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        tried = as_typed(request.GET.get("q", "")[:LONGEST_PASTE])
        context = {
            "form": WordsForm(rows=3),
            "blocked": BlockedWord.objects.found_in(tried),
            "starters_lacking": len(words.not_listed(words.starter_list())),
        }
        return super().changelist_view(request, context)

    def add(self, request: HttpRequest) -> HttpResponse:
        """Preview pasted words, and block them once confirmed. A single word skips the preview."""
        # The browser's Back button can GET this page. js/drafts.js then restores the typed text.
        if request.method != "POST":
            return panel_page(request, "add_word", form=WordsForm())
        typed, step = request.POST.get("word", "").replace("\r\n", "\n"), request.POST.get("step")
        form = WordsForm({"word": _draft(typed, step), "anywhere": request.POST.get("anywhere")})
        if form.is_valid() and (step == "confirm" or _PLAIN_WORD.fullmatch(typed.strip())):
            pasted = form.words()
            try:
                added = words.add(staff=signed_in(request), words=pasted)
                return _show_the_list(request, added, of=pasted)
            except Refused as refusal:
                form.add_error("word", str(refusal))
        return panel_page(request, "add_word", form=form)

    def add_starter(self, request: HttpRequest) -> HttpResponse:
        starters = words.starter_list()
        return _show_the_list(
            request, words.add(staff=signed_in(request), words=starters), starters
        )

    def remove(self, request: HttpRequest, pk: int) -> HttpResponse:
        words.remove(staff=signed_in(request), word_id=pk)
        messages.success(request, _("The word is off the list."))
        return redirect(THE_LIST)


def _show_the_list(
    request: HttpRequest, added: list[BlockedWord], of: list[BlockedWord]
) -> HttpResponse:
    counts = {"added": local_digits(len(added)), "known": local_digits(len(of) - len(added))}
    messages.success(request, _("Added: %(added)s. On the list already: %(known)s.") % counts)
    return redirect(THE_LIST)
