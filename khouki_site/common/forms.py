from typing import Any

from django.forms import Form
from django.http import HttpRequest

from khouki_site.common.refusals import Invalid


def posted(form: type[Form], request: HttpRequest, **options: Any) -> dict[str, Any]:
    """Validate the POST data and return `cleaned_data`, or raise Invalid with the first error."""
    bound = form(request.POST, **options)
    for errors in bound.errors.values():
        raise Invalid(str(errors[0]))
    return bound.cleaned_data
