"""The program that `snapshot` runs: pyvista draws the layers, and Pillow the axes and legend."""

import io
import os
import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyvista as pv
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from gossan.arrays import Floats
from gossan.spatial.rounding import round_up
from gossan.views.colour_scale import ColourScale, shades
from gossan.views.scene.framing import Framing
from gossan.views.scene.snapshot import Dots, Faces, Part, Subject
from gossan.views.scene.solid_shading import LIGHT

# In pixels of the drawing, which is halved at the end to smooth its edges.
WIDTH, HEIGHT = 3200, 2000
LEFT, TOP, RIGHT, BOTTOM = 330, 220, 2380, 1820
LEGEND, LEGEND_HEIGHT, LEGEND_GAP = 2680, 1260, 130
INK, MUTED, GRID, WALL = "#1f2328", "#59636e", "#d9dde2", "#f7f8f9"


@dataclass(frozen=True)
class Camera:
    """An orthographic view. `axes` holds the screen's right, up and forward as rows."""

    axes: Floats
    middle: Floats
    stretch: Floats
    zoom: float

    @classmethod
    def fitting(cls, framing: Framing) -> Self:
        azimuth, plunge = np.radians([framing.azimuth, framing.plunge])
        ahead = np.array([np.sin(azimuth), np.cos(azimuth), 0])
        forward = ahead * np.cos(plunge) - [0, 0, np.sin(plunge)]
        right = np.array([ahead[1], -ahead[0], 0])
        axes = np.array([right, np.cross(right, forward), forward])
        stretch = np.array([1.0, 1.0, framing.exaggeration])
        across, up, _ = np.abs(axes) @ (np.subtract(framing.high, framing.low) * stretch)
        zoom = min((RIGHT - LEFT) / across, (BOTTOM - TOP) / up)
        return cls(axes, np.add(framing.low, framing.high) / 2, stretch, zoom)

    def pixel(self, xyz: ArrayLike) -> Floats:
        offset = self.axes[:2] @ ((np.asarray(xyz) - self.middle) * self.stretch) * self.zoom
        return np.array([(LEFT + RIGHT) / 2 + offset[0], (TOP + BOTTOM) / 2 - offset[1]])


def main() -> None:
    """Subjects come on standard input and pictures leave on standard output, each pickled."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    pictures = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError):
        while True:
            plotter = pv.Plotter(off_screen=True, window_size=[WIDTH, HEIGHT], lighting="none")
            pickle.dump(_png(plotter, pickle.load(sys.stdin.buffer)), pictures)
            pictures.flush()
            plotter.close()


def _png(plotter: pv.Plotter, subject: Subject) -> bytes:
    camera = Camera.fitting(subject.framing)

    picture = Image.new("RGB", (WIDTH, HEIGHT), "white")
    pen = ImageDraw.Draw(picture)
    _draw_axes(pen, subject, camera)
    layers = _render(plotter, subject, camera)
    picture.paste(layers, mask=layers)
    pen.text((70, 50), _shortened(subject.title, 54, WIDTH - 140), INK, _font(54))
    pen.text((70, 126), _shortened(subject.subtitle, 32, WIDTH - 140), MUTED, _font(32))
    _draw_legends(pen, subject)
    _draw_bearings(pen, subject, camera)
    png = io.BytesIO()
    picture.reduce(2).save(png, "PNG", compress_level=3)
    return png.getvalue()


def _render(plotter: pv.Plotter, subject: Subject, camera: Camera) -> Image.Image:
    plotter.disable_anti_aliasing()
    # Against black, a see-through pixel is its colour times its opacity, which can be undone.
    plotter.renderer.SetBackground(0, 0, 0)
    for part in subject.tubes:
        _add_tubes(plotter, part)
    solids = [_add_solid(plotter, part) for part in subject.solids]
    if subject.blocks is not None:
        _add_faces(plotter, subject.blocks)
    if subject.points is not None:
        _add_dots(plotter, subject.points)
    if subject.traces is not None:
        _add_lines(plotter, subject.traces)
    plotter.add_light(pv.Light(LIGHT if solids else (0, 0, 1), light_type="camera light"))
    _aim(plotter, subject.framing, camera)
    picture = _screenshot(plotter)
    if solids and subject.solid_opacity < 1:
        # The opaque picture has the nearest surfaces, and is laid over a faint one of them all.
        for actor, strength in zip(solids, subject.solid_strengths, strict=True):
            actor.prop.opacity = subject.solid_opacity * strength
        plotter.render()
        picture = Image.blend(_screenshot(plotter), picture, subject.solid_opacity)
    return picture.convert("RGBA")


def _screenshot(plotter: pv.Plotter) -> Image.Image:
    pixels = np.asarray(plotter.screenshot(transparent_background=True))
    return Image.frombytes("RGBa", (WIDTH, HEIGHT), pixels.tobytes())


def _add_tubes(plotter: pv.Plotter, part: Part) -> None:
    if len(part.cells):
        mesh = pv.PolyData.from_regular_faces(part.points, part.cells)
        mesh.point_data.active_normals = part.normals
        actor = plotter.add_mesh(mesh, color=part.colour, ambient=0.45, diffuse=0.6)
        actor.prop.interpolation = "gouraud"


def _add_solid(plotter: pv.Plotter, part: Part) -> pv.Actor:
    mesh = pv.PolyData.from_regular_faces(part.points, part.cells)
    # Where two solids touch, only the face that looks at the camera is drawn.
    return plotter.add_mesh(mesh, color=part.colour, ambient=0.55, diffuse=0.45, culling="back")


def _add_faces(plotter: pv.Plotter, faces: Faces) -> None:
    if len(faces.corners):
        points = faces.corners.reshape(-1, 3)
        quads: NDArray[Any] = np.arange(len(points)).reshape(-1, 4)
        mesh = pv.PolyData.from_regular_faces(points, quads)
        mesh.cell_data["RGB"] = faces.colours
        plotter.add_mesh(mesh, scalars="RGB", rgb=True, lighting=False)


def _add_dots(plotter: pv.Plotter, dots: Dots) -> None:
    mesh = pv.PolyData(dots.points)
    mesh.point_data["RGB"] = dots.colours
    size = float(np.clip(800 / np.sqrt(len(dots.points)), 6, 24))
    plotter.add_mesh(mesh, scalars="RGB", rgb=True, lighting=False, point_size=size)


def _add_lines(plotter: pv.Plotter, part: Part) -> None:
    lines = pv.PolyData()
    lines.points = part.points
    lines.SetLines(pv.CellArray.from_regular_cells(part.cells, deep=True))
    plotter.add_mesh(lines, color=part.colour, line_width=2, lighting=False)


def _aim(plotter: pv.Plotter, framing: Framing, camera: Camera) -> None:
    right, up, forward = camera.axes
    off_centre = right * (WIDTH - LEFT - RIGHT) / 2 - up * (HEIGHT - TOP - BOTTOM) / 2
    focus = (camera.middle - framing.origin) * camera.stretch + off_centre / camera.zoom
    reach = float(np.linalg.norm(np.subtract(framing.high, framing.low) * camera.stretch))
    plotter.camera_position = [tuple(focus - 2 * reach * forward), tuple(focus), tuple(up)]
    plotter.camera.parallel_projection = True
    plotter.camera.parallel_scale = HEIGHT / 2 / camera.zoom
    plotter.camera.clipping_range = (reach, 3 * reach)


def _draw_axes(pen: ImageDraw.ImageDraw, subject: Subject, camera: Camera) -> None:
    """The three far walls of the box, ruled and labelled in real coordinates."""
    low, high = np.array(subject.framing.low), np.array(subject.framing.high)
    far = np.where(camera.axes[2] > 0, high, low)
    near = low + high - far

    def moved_to(corner: Floats, axis: int, value: float) -> Floats:
        return np.where(np.arange(3) == axis, value, corner)

    def pixels(*points: Floats) -> list[tuple[float, float]]:
        return [(x, y) for x, y in map(camera.pixel, points)]

    for first, second in ((0, 1), (0, 2), (1, 2)):
        beside = moved_to(far, first, near[first])
        opposite = moved_to(beside, second, near[second])
        wall = pixels(far, beside, opposite, moved_to(far, second, near[second]))
        pen.polygon(wall, WALL, GRID, 2)

    floor = moved_to(near, 2, low[2])
    upright = min(
        (moved_to(floor, side, far[side]) for side in (0, 1)), key=lambda p: camera.pixel(p)[0]
    )
    unit = f" ({subject.length_unit})" if subject.length_unit else ""
    for axis, (name, edge) in enumerate(
        [("Easting", floor), ("Northing", floor), ("Elevation", upright)]
    ):
        start, end = (camera.pixel(moved_to(edge, axis, limit[axis])) for limit in (low, high))
        length = float(np.linalg.norm(end - start))
        outward = np.array([start[1] - end[1], end[0] - start[0]]) / length
        outward *= np.sign(outward @ (start - camera.pixel(camera.middle)))
        anchor = "rm" if outward[0] < 0 else "lm"
        spacing = (high[axis] - low[axis]) * min((90 if axis == 2 else 170) / length, 0.5)
        step = round_up(spacing)
        widest = 0.0
        for value in np.arange(np.ceil(low[axis] / step), np.floor(high[axis] / step) + 1) * step:
            ruled = moved_to(far, axis, value)
            for other in {0, 1, 2} - {axis}:
                pen.line(pixels(ruled, moved_to(ruled, other, near[other])), GRID, 2)
            tick = camera.pixel(moved_to(edge, axis, value))
            pen.line([*tick, *(tick + 12 * outward)], MUTED, 2)
            label = f"{value + 0:,.10g}"
            pen.text(tuple(tick + 30 * outward), label, MUTED, _font(27), anchor)
            widest = max(widest, _font(27).getlength(label))
        pen.line([*start, *end], MUTED, 2)
        if axis == 2:
            pen.text((end[0] - 16, end[1] - 44), name + unit, INK, _font(30), "rm")
        else:
            place = (start + end) / 2 + outward * (90 + widest * abs(outward[0]))
            pen.text(tuple(place), name + unit, INK, _font(30), anchor)


def _draw_legends(pen: ImageDraw.ImageDraw, subject: Subject) -> None:
    """Each layer's legend, one under another. They share the height, so long lists are cut."""
    legends, width = subject.legends, WIDTH - LEGEND - 30
    bar_height = 600 if len(legends) == 1 else 200
    bars = sum(legend.scale is not None for legend in legends)
    room = LEGEND_HEIGHT - bars * (bar_height + 100) - LEGEND_GAP * max(len(legends) - 1, 0)
    lists = max(sum(bool(legend.classes) for legend in legends), 1)
    most_rows = max((room // 33 - 1) // lists, 2)
    rows = sum(min(len(legend.classes), most_rows) for legend in legends)
    pitch = int(np.clip(room // (rows + 2), 33, 58))
    size = min(30, pitch - 8)
    most_lines = 3 if len(legends) == 1 and rows <= 8 else 1

    y = TOP + 90
    for index, legend in enumerate(legends):
        if index:
            y += LEGEND_GAP
        pen.text((LEGEND, y - 90), _shortened(legend.title, 34, width), INK, _font(34))
        if legend.scale is not None:
            y = _draw_colour_bar(pen, legend.scale, y, bar_height) + 50
        listed = list(legend.classes.items())
        if len(listed) > most_rows:
            listed = listed[: most_rows - 1]
        for name, colour in listed:
            pen.rounded_rectangle((LEGEND, y - size / 2, LEGEND + 44, y + size / 2), 6, colour)
            for line in _wrapped(name, size, width - 62, most_lines):
                pen.text((LEGEND + 62, y), line, INK, _font(size), "lm")
                y += size + 6
            y += pitch - size - 6
        unlisted = len(legend.classes) - len(listed)
        if unlisted:
            pen.text((LEGEND + 62, y), f"and {unlisted} more", MUTED, _font(size), "lm")
            y += pitch
    if subject.traces is not None:
        pen.line((LEGEND, y, LEGEND + 44, y), subject.traces.colour, 3)
        pen.text((LEGEND + 62, y), subject.traces.name, MUTED, _font(size), "lm")


def _draw_colour_bar(pen: ImageDraw.ImageDraw, scale: ColourScale, top: int, height: int) -> int:
    """Returns the pixel row at which it ends."""
    for row, shade in enumerate(shades(np.linspace(1, 0, height + 1)).tolist()):
        pen.line((LEGEND, top + row, LEGEND + 44, top + row), tuple(shade))
    signs = {0.0: "≤ ", 0.25: "", 0.5: "", 0.75: "", 1.0: "≥ "}
    if scale.low == scale.high:
        signs = {0.5: ""}
    for place, sign in signs.items():
        y = top + height * (1 - place)
        label = f"{sign}{float(f'{scale.value_at(place):.3g}'):,.10g}"
        pen.line((LEGEND + 44, y, LEGEND + 54, y), MUTED, 2)
        pen.text((LEGEND + 62, y), label, INK, _font(30), "lm")
    bottom = top + height
    if scale.log:
        bottom += 50
        pen.text((LEGEND, bottom), "Logarithmic scale", MUTED, _font(28), "lm")
    return bottom


def _draw_bearings(pen: ImageDraw.ImageDraw, subject: Subject, camera: Camera) -> None:
    """The north arrow, the scale bar and the direction of view."""
    centre = np.array([LEGEND + 90, BOTTOM - 140])
    east, north = (camera.axes[:2, axis] * [1, -1] for axis in (0, 1))
    arrow = [80 * north, 34 * east - 60 * north, -30 * north, -34 * east - 60 * north]
    pen.polygon([tuple(centre + corner) for corner in arrow], INK)
    tip = centre + 80 * north + 28 * north / np.linalg.norm(north)
    pen.text(tuple(tip), "N", INK, _font(32), "mm")

    length = round_up(150 / camera.zoom)
    end = LEGEND + length * camera.zoom
    pen.line([LEGEND, BOTTOM - 14, LEGEND, BOTTOM, end, BOTTOM, end, BOTTOM - 14], INK, 4)
    pen.text((LEGEND + 14, BOTTOM - 14), f"{length:,g} {subject.length_unit}", INK, _font(28), "ls")
    framing = subject.framing
    view = f"Looking {framing.azimuth:03.0f}°, {framing.plunge:.0f}° down"
    pen.text((LEGEND, BOTTOM + 24), view, MUTED, _font(28))
    if framing.exaggeration != 1:
        note = f"Vertical exaggeration ×{framing.exaggeration}"
        pen.text((LEGEND, BOTTOM + 66), note, INK, _font(28))


def _wrapped(text: str, size: int, room: float, most_lines: int) -> list[str]:
    lines, words = [""], text.split()
    for word in words:
        longer = f"{lines[-1]} {word}".strip()
        if lines[-1] and len(lines) < most_lines and _font(size).getlength(longer) > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return [_shortened(line, size, room) for line in lines]


def _shortened(text: str, size: int, room: float) -> str:
    text = " ".join(text.split())[:300]
    while _font(size).getlength(text) > room:
        text = text[:-2] + "…"
    return text


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    # pyvista brings matplotlib, whose DejaVu has the Greek and Cyrillic that Pillow's font lacks.
    spec = find_spec("matplotlib")
    if spec and spec.origin:
        path = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
        if path.exists():
            return ImageFont.truetype(path, size)
    return ImageFont.load_default(size)


if __name__ == "__main__":
    main()
