"""The colours of a scene's blocks and points. A class keeps one colour in every layer."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.views.colour_scale import ColourScale, shades
from gossan.views.palette import DISTINCT, NO_DATA, class_colours, rgb
from gossan.views.scene.block_display import categories, grades, is_numeric
from gossan.views.scene.contents import Scene


@dataclass(frozen=True)
class Legend:
    """Classes with their colours, or the colour bar of a column of numbers."""

    title: str
    classes: Mapping[str, str] = field(default_factory=dict)
    scale: ColourScale | None = None

    def colours_of(self, column: pd.Series) -> NDArray[np.uint8]:
        """Red, green and blue for each row; grey where it is blank."""
        if self.scale is None:
            codes, labels = categories(column)
            colours = [*(self.classes[label] for label in labels), NO_DATA]
            return np.array([rgb(colour) for colour in colours], np.uint8)[codes]
        values = grades(column)
        known = ~np.isnan(values)
        rows = np.full((len(values), 3), rgb(NO_DATA), np.uint8)
        rows[known] = shades(self.scale.places(values[known]))
        return rows

    def rows_by_class(self, column: pd.Series) -> Iterator[tuple[str, str, NDArray[np.bool_]]]:
        """Each class's name, colour and rows, and then those of the blank rows."""
        codes, labels = categories(column)
        for code, label in enumerate(labels):
            yield label, self.classes[label], codes == code
        yield "No value", NO_DATA, codes < 0


def solid_legend(scene: Scene) -> Legend:
    return Legend(scene.solid_title, {solid.name: solid.colour for solid in scene.drawn_solids})


def block_legend(scene: Scene, column: pd.Series) -> Legend:
    """A column of numbers shares its scale with the samples' variable of the same name."""
    title = str(column.name)
    if not is_numeric(column):
        solids = solid_legend(scene).classes
        return Legend(title, _classes(column, _given_colours(scene), reserved=solids.values()))
    sampled = [grades(scene.samples[column.name])] if column.name in scene.samples else []
    return Legend(title, scale=ColourScale.spanning(grades(column), *sampled))


def point_legend(scene: Scene, column: pd.Series) -> Legend:
    """Points take the blocks' scale for a column of the same name, and their class colours."""
    title = str(column.name)
    blocks = scene.blocks.values if scene.blocks is not None else pd.DataFrame()
    if is_numeric(column):
        in_blocks = column.name in blocks and is_numeric(blocks[column.name])
        if in_blocks:
            return block_legend(scene, blocks[column.name])
        return Legend(title, scale=ColourScale.spanning(grades(column)))
    known = _given_colours(scene)
    for _, block_column in blocks.items():
        if not is_numeric(block_column):
            known = {**block_legend(scene, block_column).classes, **known}
    return Legend(title, _classes(column, known, reserved=known.values()))


def _given_colours(scene: Scene) -> dict[str, str]:
    solids = solid_legend(scene).classes
    return {**scene.colours, **scene.logged_colours, **solids, **scene.point_colours}


def _classes(
    column: pd.Series, known: Mapping[str, str], reserved: Collection[str]
) -> dict[str, str]:
    """A `known` label keeps its colour. No other label takes that colour or a `reserved` one."""
    _, labels = categories(column)
    taken = {*reserved, *(known[label] for label in labels if label in known)}
    unused = [colour for colour in DISTINCT if colour not in taken]
    new = class_colours([label for label in labels if label not in known], palette=unused)
    return {label: known.get(label) or new[label] for label in labels}
