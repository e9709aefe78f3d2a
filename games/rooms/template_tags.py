from urllib.parse import quote, urlencode

from django import template
from django.template import Context
from django.utils.translation import gettext as _

from accounts.visitors import visitor
from games.models import Room
from games.rooms import selectors

register = template.Library()

ON_THE_HOME_PAGE = 3


@register.simple_tag(takes_context=True)
def latest_rooms(context: Context) -> dict[str, object]:
    user = visitor(context["request"])
    rooms: list[Room] = list(selectors.own_rooms(user)[: ON_THE_HOME_PAGE + 1]) if user else []
    return {"shown": rooms[:ON_THE_HOME_PAGE], "has_more": len(rooms) > ON_THE_HOME_PAGE}


@register.simple_tag
def messenger_links(link: str, text: str) -> list[tuple[str, str, str]]:
    """For each messenger: a CSS class, its name, and the address that shares the link in it."""
    query = urlencode({"url": link, "text": text}, quote_via=quote)
    return [
        ("telegram", _("Telegram"), f"https://t.me/share/url?{query}"),
        ("bale", _("Bale"), f"https://ble.ir/share/url?{query}"),
        ("eitaa", _("Eitaa"), f"https://eitaa.com/share/url?{query}"),
        ("whatsapp", _("WhatsApp"), f"https://wa.me/?text={quote(f'{text} {link}', safe='')}"),
    ]
