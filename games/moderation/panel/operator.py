from itertools import product
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from accounts.visitors import signed_in
from games.about.models import Operator, Page
from games.moderation.models import Action
from games.moderation.panel.forms import RequiredLine
from games.moderation.panel.rendering import panel_page
from games.moderation.panel.shared_forms import SharedForm
from games.moderation.services import controls, rights
from khouki_site.common.fields import ParagraphsField

# In characters. The form's six text fields, all full of Persian, must fit the request size limit.
LONGEST_TEXT = 1500


class OperatorForm(SharedForm):
    name = RequiredLine(
        label=_("The name of the person or group"),
        max_length=100,
        widget=forms.TextInput({"dir": "auto"}),
    )
    contact = RequiredLine(
        label=_("How to get in touch"),
        help_text=_("An e-mail address, a phone number or a messenger ID. Everyone can see it."),
        max_length=200,
        widget=forms.TextInput({"dir": "auto"}),
    )

    def __init__(self, data: Any, operator: Operator) -> None:
        super().__init__(data, initial=vars(operator), label_suffix="")
        for page, (language, language_name) in product(Page, settings.LANGUAGES):
            self.fields[f"{page}_{language}"] = ParagraphsField(
                label=format_lazy("{} ({})", page.label, language_name),
                initial=operator.texts_on(page).get(language),
                max_length=LONGEST_TEXT,
                required=False,
                widget=forms.Textarea({"rows": 3, "dir": "auto", "lang": language}),
            )

    def text_fields(self) -> list[forms.BoundField]:
        return [field for field in self if isinstance(field.field, ParagraphsField)]

    def as_operator(self) -> Operator:
        typed = self.cleaned_data
        texts = {
            page: {language: typed[f"{page}_{language}"] for language in dict(settings.LANGUAGES)}
            for page in Page.values
        }
        return Operator(pk=1, name=typed["name"], contact=typed["contact"], texts=texts)


def edit(request: HttpRequest) -> HttpResponse:
    staff = signed_in(request)
    rights.ensure_may(staff, Action.CONTROLS)
    form = OperatorForm(request.POST if request.method == "POST" else None, Operator.current())
    if form.is_valid():
        controls.set_operator(staff=staff, operator=form.as_operator())
        messages.success(request, _("Saved. It holds from now on."))
        return redirect("admin:operator")
    return panel_page(request, "operator", form=form)
