"""The fonts are a subset, made by tools/subset_fonts.py. It must hold all that the site writes."""

import unicodedata
from pathlib import Path

import pytest
from django.conf import settings

from accounts import names

ROOT = Path(__file__).parents[2]
NOT_IN_VAZIRMATN = set("ḦḧẌẍ🐷🔥")
WRITE = """([text, weight]) => {
  document.body.innerHTML = "<span id=sample></span>";
  sample.style.fontWeight = weight;
  sample.textContent = text;
  return document.fonts.load(`${weight} 1em Vazirmatn`, text).then(() => sample.offsetWidth);
}"""


def characters_in_use():
    files = [*Path(settings.LOCALE_PATHS[0]).rglob("*.po"), *ROOT.glob("templates/**/*.html")]
    written = {character for file in files for character in file.read_text("utf-8")}
    in_names = set(filter(names._ALLOWED.fullmatch, map(chr, range(0x2100))))
    return {one for one in written | in_names if unicodedata.category(one)[0] != "C"}


@pytest.mark.parametrize("weight", [400, 900])
def test_the_font_has_every_character_of_the_site_and_of_names_and_joins_them(phone, weight):
    page = phone("/conduct/")
    page.evaluate(WRITE, [" ".join(characters_in_use() - NOT_IN_VAZIRMATN), weight])

    browser = page.context.new_cdp_session(page)
    browser.send("DOM.enable")
    browser.send("CSS.enable")
    root = browser.send("DOM.getDocument")["root"]["nodeId"]
    sample = browser.send("DOM.querySelector", {"nodeId": root, "selector": "#sample"})
    used = browser.send("CSS.getPlatformFontsForNode", sample)["fonts"]
    assert {font["isCustomFont"] for font in used} == {True}

    joined, apart = (page.evaluate(WRITE, [gap.join("بببب"), weight]) for gap in ("", "\u200c"))
    assert joined < apart * 0.7
