from typing import Any

from django.forms import Form
from django.http import HttpRequest

from khouki_site.common.refusals import Invalid


def posted(form: type[Form], request: HttpRequest) -> dict[str, Any]:
    """The cleaned data of a form that has no page of its own. Its first error raises Invalid."""
    bound = form(request.POST)
    for errors in bound.errors.values():
        raise Invalid(str(errors[0]))
    return bound.cleaned_data
