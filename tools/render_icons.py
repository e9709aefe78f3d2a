"""Render the home-screen icons and the link preview from the SVG art.

Run `python tools/render_icons.py` after changing logo.svg or hero.svg. It needs
Playwright and a Chromium on PATH.
"""

import base64
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from playwright.sync_api import Page, sync_playwright

STATIC = Path(__file__).resolve().parent.parent / "static"
ART = STATIC / "art"
PREVIEW_MAX_BYTES = 100_000

# Name: (side in pixels, the logo's share of it). A launcher may crop a maskable icon to the
# circle that spans 80% of its side; iOS only rounds the corners.
ICONS = {
    "icon-192.png": (192, 0.8),
    "icon-512.png": (512, 0.8),
    "apple-touch-icon.png": (180, 0.88),
}

READ_PIXELS = """async (url) => {
    const image = new Image();
    image.src = url;
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
}"""


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def picture(name: str, style: str) -> str:
    source = data_url((ART / f"{name}.svg").read_bytes(), "image/svg+xml")
    return f'<img src="{source}" style="position:absolute;{style}">'


def icon_html(share: float) -> str:
    logo = picture("logo", f"inset:0;margin:auto;width:{share:.0%}")
    return f'<body style="margin:0;background:#7DB85A">{logo}'


def preview_html() -> str:
    font = data_url((STATIC / "fonts" / "Vazirmatn-Black.woff2").read_bytes(), "font/woff2")
    # The scene overflows the frame, which hides its rounded corners.
    scene = picture("hero", "left:-30px;bottom:-20px;width:1260px")
    return f"""
        <style>@font-face {{ font-family: Title; src: url({font}) }}</style>
        <body style="margin:0;overflow:hidden;background:#A9DDF5">{scene}
        <svg width="1200" height="630" style="position:absolute">
          <text x="600" y="140" text-anchor="middle" font-family="Title" font-size="150"
            fill="#FFF6E8" stroke="#3B2418" stroke-width="20" stroke-linejoin="round"
            paint-order="stroke">خوکی</text>
        </svg>"""


def capture(page: Page, html: str, width: int, height: int) -> NDArray[np.uint8]:
    """Draw the HTML and return its pixels as rows of RGB."""
    page.set_viewport_size({"width": width, "height": height})
    page.set_content(html)
    page.evaluate("document.fonts.ready")
    rgba = base64.b64decode(page.evaluate(READ_PIXELS, data_url(page.screenshot(), "image/png")))
    return np.frombuffer(rgba, np.uint8).reshape(height, width, 4)[..., :3]


def indexed_png(pixels: NDArray[np.uint8]) -> bytes:
    """Encode with a palette of 256 colours, which is far smaller than a screenshot."""
    height, width, _ = pixels.shape
    colours, inverse, counts = np.unique(
        pixels.reshape(-1, 3), axis=0, return_inverse=True, return_counts=True
    )
    # Each new entry is the colour that the palette serves worst, weighted by its area: the flat
    # fills stay exact, and the remaining entries go to the smoothed edges.
    palette: list[bytes] = []
    error = np.full(len(colours), 3 * 256**2)
    nearest = np.zeros(len(colours), np.uint8)
    while len(palette) < 256 and error.any():
        colour = colours[np.argmax(error * counts)]
        distance = ((colours.astype(int) - colour) ** 2).sum(axis=1)
        nearest[distance < error] = len(palette)
        error = np.minimum(error, distance)
        palette.append(colour.tobytes())
    rows = b"".join(b"\0" + row.tobytes() for row in nearest[inverse].reshape(height, width))
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + b"".join(palette),
        b"IDAT" + zlib.compress(rows, 9),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        raise SystemExit("No chromium on PATH.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        images = {
            name: indexed_png(capture(page, icon_html(share), side, side))
            for name, (side, share) in ICONS.items()
        }
        images["preview.png"] = indexed_png(capture(page, preview_html(), 1200, 630))
    if (size := len(images["preview.png"])) > PREVIEW_MAX_BYTES:
        raise SystemExit(f"preview.png would be {size:,} bytes; at most {PREVIEW_MAX_BYTES:,} fit.")
    for name, png in images.items():
        (ART / name).write_bytes(png)
        print(f"{name}: {len(png):,} bytes")


if __name__ == "__main__":
    main()
