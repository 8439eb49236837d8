import numpy as np
import pandas as pd
import pytest

from gossan.spatial.blocks.domains import Everywhere, MeshDomains, RockBlockDomains
from tests.drilled import box


def down_a_line(*elevations):
    return np.outer(elevations, [0.0, 0, 1])


def above(elevation):
    return box((-5, -4, elevation), (6, 7, 100))


MESHES = MeshDomains({"a": above(10), "b": above(0)})
BLOCKS = RockBlockDomains(down_a_line(15, 5), np.full(3, 10.0), pd.Series(["a", "b"]))


@pytest.mark.parametrize(
    ("domains", "expected"),
    [
        (Everywhere(), ["all", "all", "all", "all"]),
        (MESHES, ["a", "b", "outside", "outside"]),
        (BLOCKS, ["a", "b", "b", "outside"]),
    ],
)
def test_every_point_has_a_domain(domains, expected):
    found = domains.domain_at(down_a_line(11, 9, -5, -50))
    assert list(found) == expected
    assert list(domains.domain_at(down_a_line(11)).categories) == list(found.categories)
    assert domains.outside == ("outside" if "outside" in expected else None)


def test_a_solid_named_outside_is_not_the_ground_outside_it():
    domains = MeshDomains({"outside": above(0)})
    assert list(domains.domain_at(down_a_line(1, -1))) == ["outside", "outside them"]
