"""`make screenshot`: takes the README's picture again, from the real site."""

import base64

from playwright.sync_api import expect

from tests.matches import advance, dealt, person
from tests.servers import ROOT, eventually

FRAME = "width: 300px; border: 3px solid #3b2418; border-radius: 18px"


def test_take_the_screenshot(phone, chromium, server):
    cast = {"سارا": "rabbit", "نیما": "fox", "خاله پری": "sheep", "بابابزرگ": "owl"}
    users = [person(name, avatar=avatar) for name, avatar in cast.items()]
    four, two = dealt(*users, seed=21), dealt(users[0], users[3], seed=15)
    advance(four, 24)
    advance(two, 22)
    for match in (four, two):
        for seat in match.seats.all()[1:]:
            server.socket(match, seat.user)

    pictures = []
    for path, theme in [
        ("/", "light"),
        (four.get_absolute_url(), "light"),
        (two.get_absolute_url(), "dark"),
    ]:
        page = phone(path, users[0], color_scheme=theme, device_scale_factor=2)
        expect(page.locator(".away:visible")).to_have_count(0)
        eventually(lambda page=page: page.evaluate("document.fonts.status") == "loaded")
        page.wait_for_load_state("networkidle")
        pictures.append(base64.b64encode(page.screenshot()).decode())

    sheet = chromium.new_page(device_scale_factor=1.5)
    phones = "".join(f'<img src="data:image/png;base64,{png}" style="{FRAME}">' for png in pictures)
    sheet.set_content(f'<div style="display: inline-flex; gap: 16px">{phones}</div>')
    sheet.locator("div").screenshot(path=ROOT / "docs/screenshot.png", omit_background=True)
