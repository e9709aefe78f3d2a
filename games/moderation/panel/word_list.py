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
from accounts.word_search import phrase_key
from games.moderation.panel import pasted_lists
from games.moderation.panel.base import Listing
from games.moderation.panel.rendering import panel_page
from games.moderation.services import words
from khouki_site.common.persian import local_digits
from khouki_site.common.refusals import Refused
from khouki_site.common.searches import LONGEST_PASTE
from khouki_site.common.typed_text import as_typed

LONGEST_WORD = 50
LONGEST_LIST = 8000  # Characters in a pasted word list. Even in Persian, it fits in one request.
THE_LIST = "admin:accounts_blockedword_changelist"


class WordsForm(forms.Form):
    # No `max_length` here, because browsers would silently truncate a long paste.
    word = forms.CharField(
        label=_("Words or phrases to block"),
        help_text=_("One on each line, or with commas between them. Numbers and bullets can stay."),
        error_messages={"required": _("Please fill this in.")},
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    anywhere = forms.BooleanField(
        label=_("also inside other words"),
        help_text=_("Leave this off for short words, which innocent words often contain."),
        required=False,
    )
    spaces = forms.ChoiceField(choices=[("part", "part"), ("join", "join")], required=False)

    def clean_word(self) -> list[str]:
        text, spaces = self.cleaned_data["word"], self.data.get("spaces")
        if len(text) > LONGEST_LIST:
            raise forms.ValidationError(_("Please paste at most 8,000 characters at a time."))
        if not (listed := pasted_lists.entries(text)):
            raise forms.ValidationError(_("A blocked word needs at least two letters or digits."))
        if spaces == "part":
            listed = pasted_lists.entries(",".join(" ".join(listed).split()))
        elif not spaces and pasted_lists.may_be_spaced_apart(listed):
            question = _("Are these separate words, or do the words on a line make one phrase?")
            raise forms.ValidationError(question, code="spaces")
        for entry in listed:
            if len(entry) > LONGEST_WORD or len(phrase_key(entry)) < 2:
                raise forms.ValidationError(
                    _("“%(word)s” cannot be added: a blocked word has 2 to 50 letters or digits."),
                    params={"word": Truncator(entry).chars(LONGEST_WORD)},
                )
        return listed

    def asks_about_spaces(self) -> bool:
        return self.has_error("word", "spaces")

    def words(self) -> list[BlockedWord]:
        anywhere = self.cleaned_data["anywhere"]
        return [BlockedWord(word=word, anywhere=anywhere) for word in self.cleaned_data["word"]]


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
            path("add/", staff_only(require_POST(self.add)), name="add_word"),
            path("starter/", staff_only(require_POST(self.add_starter)), name="add_starter_words"),
            path("<int:pk>/remove/", staff_only(require_POST(self.remove)), name="remove_word"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        tried = as_typed(request.GET.get("q", "")[:LONGEST_PASTE])
        context = {
            "form": WordsForm(label_suffix=""),
            "blocked": BlockedWord.objects.found_in(tried),
            "starters_lacking": len(words.not_listed(words.starter_list())),
        }
        return super().changelist_view(request, context)

    def add(self, request: HttpRequest) -> HttpResponse:
        form = WordsForm(request.POST, label_suffix="")
        if form.is_valid():
            pasted = form.words()
            try:
                if added := words.add(staff=signed_in(request), words=pasted):
                    return _show_the_list(request, added, of=pasted)
                form.add_error(
                    "word", _("This is on the list already, perhaps spelled another way.")
                )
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
