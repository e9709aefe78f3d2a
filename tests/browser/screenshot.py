"""`make screenshot`: takes the README's picture again, from the real site."""

import base64

from playwright.sync_api import expect

from games.chat import services as chat
from tests.matches import advance, dealt, person
from tests.servers import ROOT, eventually

FRAME = "height: 400px; border: 3px solid #3b2418; border-radius: 18px"


def test_take_the_screenshot(phone, chromium, server):
    cast = {"سارا": "rabbit", "نیما": "fox", "خاله پری": "sheep", "بابابزرگ": "owl"}
    users = [person(name, avatar=avatar) for name, avatar in cast.items()]
    four, two = dealt(*users, seed=21), dealt(users[0], users[3], seed=15)
    advance(four, 24)
    advance(two, 22)
    chat.say_phrase(place=four, user=users[2], phrase="luck")
    for match in (four, two):
        for seat in match.seats.all()[1:]:
            server.socket(match, seat.user)

    pictures = []
    for path, screen in [
        ("/", {}),
        (four.get_absolute_url(), {"viewport": {"width": 1280, "height": 800}}),
        (two.get_absolute_url(), {"color_scheme": "dark"}),
    ]:
        page = phone(path, users[0], device_scale_factor=2, **screen)
        expect(page.locator(".away:visible")).to_have_count(0)
        eventually(lambda page=page: page.evaluate("document.fonts.status") == "loaded")
        page.wait_for_load_state("networkidle")
        pictures.append(base64.b64encode(page.screenshot()).decode())

    sheet = chromium.new_page(device_scale_factor=1.5)
    frames = "".join(f'<img src="data:image/png;base64,{png}" style="{FRAME}">' for png in pictures)
    sheet.set_content(f'<div style="display: inline-flex; gap: 16px">{frames}</div>')
    sheet.locator("div").screenshot(path=ROOT / "docs/screenshot.png", omit_background=True)
