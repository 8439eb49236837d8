"""The one builder of window features. No window crosses a gap or the end of a well."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Indices
from gossan.models.wells.features.log import Log
from gossan.spatial.runs import run_ends, run_numbers, run_starts

MAIN_CURVES = 8
"""The first curves are described in full, and any others in brief."""

CROSSED_CURVES = 6

CENTRED = (2, 10, 75)
ONE_SIDED = (3, 12, 50)
TREND = 600
"""Half-widths and reaches of the windows, in steps."""

POSITION, STRATA, ALWAYS = -1, -2, -3
"""The sources of features that come from no curve. Those from ALWAYS are never blanked."""


@dataclass(frozen=True)
class Features:
    """`sources` says what each column comes from: a curve's number, POSITION, STRATA or ALWAYS."""

    values: np.ndarray
    sources: Indices

    @classmethod
    def of(cls, values: np.ndarray, source: int | None = None) -> Features:
        """From nodes × columns with one `source`, or else from nodes × measures × curves."""
        flat = values.reshape(len(values), int(np.prod(values.shape[1:]))).astype(np.float32)
        sources = np.arange(values.shape[-1]) if source is None else [source]
        return cls(flat, np.resize(sources, flat.shape[1]))

    @classmethod
    def joined(cls, *parts: Features) -> Features:
        return cls(
            np.hstack([part.values for part in parts]), np.hstack([part.sources for part in parts])
        )


def floating(log: Log, nodes: Indices, above: int, below: int) -> Features:
    """The papers' floating window: every curve at each step from `above` up to `below` down."""
    return Features.of(log.curves[log.nodes.around(nodes, np.arange(-above, below + 1))])


def multiscale(log: Log, nodes: Indices) -> Features:
    """Levels, spreads, gradients and contrasts, raw and against the well's own levels."""
    here, count = log.curves[nodes], min(MAIN_CURVES, log.curves.shape[1])
    main, spans = log.curves[:, :count], np.array([(-half, half) for half in CENTRED])
    means = log.nodes.means(log.curves, nodes, spans)
    brief = here, log.normalised(here), means[:, 1], here - means[:, 2]

    normal, means, here = log.normalised(means[:, :2]), means[:, :, :count], here[:, None, :count]
    spreads = np.sqrt((log.nodes.means(main.astype(float) ** 2, nodes, spans) - means**2).clip(0))
    reach = np.array(ONE_SIDED)
    upper, lower = (
        log.nodes.means(main, nodes, np.column_stack(ends))
        for ends in ((-reach, -reach // 4), (-(-reach // 4), reach))
    )
    beside = main[log.nodes.around(nodes, np.array([-1, 1]))]
    full = (
        means[:, ::2], normal[:, :, :count], spreads.round(4), here - means[:, :2], lower - upper,
        upper[:, 1:], lower[:, 1:], np.diff(beside, axis=1),
    )  # fmt: skip
    return Features.joined(
        Features.of(np.stack(brief, axis=1)),
        Features.of(np.hstack(full)),
        _pairwise(means[:, 0, :CROSSED_CURVES]),
        _within_well_and_units(log, nodes),
    )


def channels(log: Log) -> Features:
    """What a network reads at every node. It builds its own windows.

    None changes when the well is turned upside down, as it is in training.
    """
    nodes, main = np.arange(len(log)), log.curves[:, :MAIN_CURVES]
    beside = main[log.nodes.around(nodes, np.array([-1, 1]))]
    bend, slope = 2 * main - beside.sum(axis=1), np.abs(beside[:, 1] - beside[:, 0])
    wide = log.nodes.means(main, nodes, np.array([(-CENTRED[-1], CENTRED[-1])]))[:, 0]
    present = np.where(np.isnan(log.curves), np.nan, 1)
    levels = [2 * np.arcsinh(values / 2) for values in (log.curves, log.normalised(log.curves))]
    return Features.joined(
        Features.of(np.stack([*levels, present], axis=1)),
        Features.of(np.arcsinh(np.stack([6 * bend, 3 * slope, wide], axis=1))),
    )


def _pairwise(values: np.ndarray) -> Features:
    """The sum and difference of each pair, which is how two curves are read against each other."""
    first, second = np.triu_indices(values.shape[1], 1)
    both = values[:, first] - values[:, second], values[:, first] + values[:, second]
    return Features(np.hstack(both).astype(np.float32), np.tile(second, 2))


def _within_well_and_units(log: Log, nodes: Indices) -> Features:
    """Each reading against its well and its stratigraphic units, and its depth within the units."""
    main = pd.DataFrame(log.curves[:, :MAIN_CURVES])
    near, far = log.nodes.means(
        main.to_numpy(), nodes, np.array([(-2, 2), (-TREND, TREND)])
    ).swapaxes(0, 1)
    contrasts, places = [main.rank(pct=True).to_numpy()[nodes], near - far], []
    for unit in log.strata.T:
        contrasts.append(near - main.groupby(unit).transform("mean").to_numpy()[nodes])
        starts, depth = run_starts(unit), log.nodes.depth
        run = run_numbers(starts)[nodes]
        below_top = depth[nodes] - depth[starts][run]
        above_base = depth[run_ends(starts)][run] - depth[nodes]
        place = np.column_stack([below_top, above_base, below_top / (below_top + above_base + 1)])
        places.append(Features.of(np.where(unit[nodes, None] < 0, np.nan, place), STRATA))
    return Features.joined(Features.of(np.stack(contrasts, axis=1)), *places)


def random_blanks(
    count: int, sources: Indices, curves: int, share: float, random: np.random.Generator
) -> np.ndarray:
    """Which columns to blank in each of `count` examples, as if a `share` of them came from wells
    that lack some curves, their position or their stratigraphy."""
    draws = random.random((count, curves + 3))
    lacking = draws < random.uniform(0.1, 0.6, (count, 1))
    kept_curve = draws[:, :curves].argmax(axis=1)
    lacking[np.arange(count), kept_curve] = False
    lacking[:, ALWAYS] = False
    is_affected = random.random((count, 1)) < share
    return np.asarray((lacking & is_affected)[:, sources])
