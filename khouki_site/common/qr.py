from io import BytesIO

import segno
from django.http import HttpRequest, HttpResponse

from khouki_site.common.addresses import absolute_url


def qr_response(request: HttpRequest, path: str) -> HttpResponse:
    picture = BytesIO()
    code = segno.make(absolute_url(request, path))
    code.save(picture, kind="svg", dark="#3b2418", light="#fff", omitsize=True)
    return HttpResponse(picture.getvalue(), content_type="image/svg+xml")
