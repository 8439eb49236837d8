"""Drives scene.html in a browser."""

import io

import numpy as np
from PIL import Image

from gossan.views.palette import rgb
from tests.views.made_up_scenes import COLOURS


class Viewer:
    """The page, as its user sees and handles it."""

    def __init__(self, page):
        self.page = page

    def __getitem__(self, part):
        return self.page.locator(f'[data-part="{part}"]')

    def pixel(self, xyz):
        x, y, _ = self.page.evaluate(
            "xyz => viewer.camera.project(xyz.map((at, i) => at - viewer.scene.framing.origin[i]))",
            list(xyz),
        )
        return np.array([x + self["stage"].bounding_box()["x"], y])

    def seen(self, points, colours=COLOURS):
        """The name of the colour drawn at each real point, whatever its shading."""
        self.page.mouse.move(0, 0)
        self.page.wait_for_selector('[aria-busy="false"]')
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        names = []
        for point in np.atleast_2d(points):
            shade = np.array(picture.getpixel(tuple(self.pixel(point).astype(int))))
            alike = (
                name
                for name, colour in colours.items()
                if np.allclose(
                    shade / shade.max(), np.divide(rgb(colour), max(rgb(colour))), atol=0.1
                )
            )
            names.append(next(alike, None))
        return names

    def hover(self, xyz):
        self.page.mouse.move(*self.pixel(xyz))
        return " ".join(self["tooltip"].inner_text().split())
