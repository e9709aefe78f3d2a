"""Settings for a site whose pages note their own errors, since WebKit's driver has no log."""

from django.http import HttpResponse

from tests.served_settings import *  # noqa: F403
from tests.served_settings import MIDDLEWARE

PATH = "/note-faults.js"
SCRIPT = """{
  const note = (fault) => (sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`);
  addEventListener("error", ({ message, target }) =>
    note(message ?? `Not loaded: ${target.src ?? target.href}`), true);
  addEventListener("unhandledrejection", ({ reason }) => note(reason));
  addEventListener("securitypolicyviolation", (event) =>
    note(`Content Security Policy: ${event.violatedDirective} ${event.blockedURI}`));
  // In WebKit, leaving a page makes its open requests fail, and htmx logs that.
  const isCutOff = (text) => /^htmx:(afterRequest|sendError)/.test(text);
  console.error = (text) => isCutOff(text) || note(text);
}"""


def note_faults(get_response):
    def middleware(request):
        if request.path == PATH:
            return HttpResponse(SCRIPT, content_type="text/javascript")
        response = get_response(request)
        if not response.streaming:
            first_script = f'<head><script src="{PATH}"></script>'.encode()
            response.content = response.content.replace(b"<head>", first_script)
        return response

    return middleware


MIDDLEWARE.insert(
    MIDDLEWARE.index("django.middleware.common.CommonMiddleware") + 1, f"{__name__}.note_faults"
)
