"""A finger that moves over the screen, which Playwright does not have."""

import time

STEPS = 12
SECONDS_A_STEP = 0.004


def drag_by_finger(page, start, end, meanwhile=lambda: None):
    """Each touch carries its own time, so the drag is a quick flick on a busy machine too."""
    screen, began = page.context.new_cdp_session(page), time.time()

    def touch(kind, step, *points):
        touches, at = [{"x": x, "y": y} for x, y in points], began + step * SECONDS_A_STEP
        screen.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches, "timestamp": at}
        )

    touch("touchStart", 0, start)
    for step in range(1, STEPS + 1):
        spot = [a + (b - a) * step / STEPS for a, b in zip(start, end, strict=True)]
        touch("touchMove", step, spot)
    meanwhile()
    touch("touchEnd", STEPS + 1)
