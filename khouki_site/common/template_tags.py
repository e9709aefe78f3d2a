"""Built-in tags and filters: templates use them without {% load %}."""

from django import template
from django.template import Context
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from khouki_site.common import addresses, bidi, dates, persian
from khouki_site.common.marked_names import MarkedName, unmarked
from khouki_site.common.models import SiteControls
from khouki_site.common.releases import release

register = template.Library()

register.filter("digits", persian.local_digits)
register.filter("day", dates.show_date)
register.filter("weekday", dates.show_weekday)
register.filter("moment", dates.show_moment)
register.filter("time_of_day", dates.show_time)
register.simple_tag(release)


@register.filter
def bdi(text: object) -> SafeString:
    """Escape user text and wrap it in <bdi>, so that it cannot change the sentence's direction."""
    if isinstance(text, MarkedName):
        return format_html("{} {}", bidi.isolated(text.chosen), text.mark)
    return bidi.isolated(str(text))


@register.filter
def paragraph(text: str) -> SafeString:
    return bidi.isolated(text, tag="p")


register.filter(unmarked)
register.filter(bidi.with_bdi)


@register.filter
def signed(number: int) -> SafeString:
    shown = persian.local_digits(f"{number:+d}").replace("-", "−")
    return format_html('<bdi dir="ltr">{}</bdi>', shown)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("art/icons.svg"),
        name,
    )


@register.simple_tag(takes_context=True)
def absolute(context: Context, path: str) -> str:
    return addresses.absolute_url(context["request"], path)


@register.simple_tag
def site_controls() -> SiteControls:
    return SiteControls.current()
