"""One place for a value, in a request that is otherwise in order."""

from dataclasses import dataclass, replace
from urllib.parse import quote

from django import forms
from django.conf import settings
from django.urls import is_valid_path

from khouki_site.common.searches import LONGEST_PASTE
from khouki_site.common.typed_text import longest_input
from tests.inputs import shapes
from tests.inputs.sending import Request
from tests.routes import path_of

LARGEST_BODY = settings.DATA_UPLOAD_MAX_MEMORY_SIZE - 2000  # The rest is for the other fields.
LARGEST_HEAD = 15_500  # Twisted takes 16 kB of request line and headers.
# A text costs most at the greatest length that is accepted. These stand in for an unknown one.
LIKELY_LIMITS = (200, 8000)


@dataclass(frozen=True)
class Input:
    route: str
    place: str  # "form", "query", "headers", "cookies", or "path" for an argument of the route.
    name: str
    request: Request
    form: forms.BaseForm | None = None
    arguments: dict | None = None

    def __str__(self):
        return f"{self.request.method} {self.route}, {self.name} in the {self.place}"

    @property
    def field(self):
        return None if self.form is None else self.form.fields[self.name]

    @property
    def cleaner(self):
        """What cleans the value. Inputs that share it cost the same, so one can stand for all."""
        if self.form is None or self.form.__module__.startswith("django."):
            return self.route, self.place, self.name
        is_text = isinstance(self.field, forms.CharField)
        return (type(self.form), self.name) if is_text else type(self.field)

    def holding(self, value):
        if self.place == "path":
            arguments = self.arguments | {self.name: quote(value, safe="")}
            return replace(self.request, path=path_of(self.route, **arguments))
        if self.place in ("headers", "cookies"):
            value = quote(value, safe=' [{"/;.:')
        return self.request.with_value(self.place, self.name, value)

    @property
    def is_an_id(self):
        """Its route takes no free text. What it refuses is an unknown address like any other."""
        takes_text = self.name == "unknown" or is_valid_path(self.holding("a b").path)
        return self.place == "path" and not takes_text

    def odd_values(self):
        return ("9" * 19, "9" * 4000) if self.is_an_id else shapes.ODD_VALUES

    def dear_values(self):
        """Each as (what it is, the text)."""
        for shape in () if self.is_an_id else shapes.SHAPES:
            longest = self._longest(shape)
            for length in sorted({min(limit, longest) for limit in (*self._limits(), longest)}):
                yield f"{length} characters of {shape}", shapes.text_of(shape, length)

    def _longest(self, shape):
        if self.place == "form":
            return shapes.longest(shape, LARGEST_BODY)
        return shapes.longest(shape, LARGEST_HEAD, in_a_url=True)

    def _limits(self):
        if self.place in ("headers", "cookies"):
            return ()
        if most := getattr(self.field, "max_length", None):
            return most, max(longest_input(most), LONGEST_PASTE)
        if self.field is None or isinstance(self.field, forms.CharField):
            return LIKELY_LIMITS
        return (LONGEST_PASTE,)
