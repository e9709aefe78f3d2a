from pathlib import Path

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
SCREENS = [
    *((320, 568), (360, 640), (412, 915), (768, 1024)),
    *((568, 320), (640, 300), (1024, 768), (1366, 768), (1920, 1080)),
]


def screens(page, sizes=SCREENS):
    """Give the page each size in turn, and wait until it has fitted itself to it."""
    page.wait_for_load_state()
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        yield f"{width}x{height}"


def out_of_sight(page, pieces, listed=""):
    """What is wrong with each of these elements that is covered, cut or out of view."""
    page.wait_for_load_state()  # A page is visible before its styles and scripts have all come.
    return page.evaluate(SCRIPT, {"pieces": pieces, "listed": listed})
