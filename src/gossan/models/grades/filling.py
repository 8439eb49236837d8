"""Giving blocks their domains."""

from collections.abc import Callable, Collection, Mapping

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.models.grades.empty_blocks import BLOCKS_AT_ONCE, EmptyBlocks
from gossan.spatial.blocks.domains import Domains
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.blocks.splitting import UNCLAIMED, Split, split_blocks
from gossan.spatial.meshes import Mesh


def domain_boxes(
    grid: Grid,
    numbers: Indices,
    domains: Domains,
    split: Split,
    sampled: Collection[str],
    is_ground: Callable[[Floats], np.ndarray],
) -> Blocks:
    """Blocks and sub-blocks with their `domain`, in order of block and then domain.

    What is in no solid is left out if it is in the air, or if that domain was not `sampled`.
    """
    if not domains.solids:
        batches = parallel.slices(len(numbers), BLOCKS_AT_ONCE)
        domain = pd.api.types.union_categoricals(
            [domains.domain_at(grid.centres(numbers[batch])) for batch in batches]
        )
        return Blocks(grid, numbers, pd.DataFrame({"domain": domain}))

    pieces = split_blocks(grid, numbers, list(domains.solids.values()), split)
    is_outside = pieces.solid == UNCLAIMED
    codes = np.where(is_outside, len(domains.solids), pieces.solid)
    domain = pd.Categorical.from_codes(codes, [*domains.solids, domains.outside])
    parts = pieces.parts if max(split) > 1 else None
    boxes = Blocks(grid, numbers[pieces.block], pd.DataFrame({"domain": domain}), parts)

    is_kept = ~is_outside
    if domains.outside in sampled:
        is_kept[is_outside] = is_ground(boxes[is_outside].centres)
    order = np.lexsort((codes, pieces.block))
    return boxes[order[is_kept[order]]]


def volumes_against_solids(blocks: EmptyBlocks, solids: Mapping[str, Mesh]) -> pd.DataFrame:
    rows = [
        (name, mesh.volume, float(blocks.volumes[blocks.domain == name].sum()))
        for name, mesh in solids.items()
    ]
    table = pd.DataFrame(rows, columns=["domain", "solid_volume", "block_volume"])
    return table.assign(ratio=table["block_volume"] / table["solid_volume"])
