import numpy as np
import pandas as pd
import pytest

import gossan
from gossan.errors import SettingsError
from gossan.spatial.sections.placing import along_fences, along_lines, at_elevations, levels
from gossan.spatial.sections.plane import heading
from tests.spatial.sections.made_up import HOME, grid, holes_at


def off_bearing(planes, bearing):
    return max(abs((plane.bearing - bearing + 90) % 180 - 90) for plane in planes)


def holes_on(plane, traces):
    """Those wholly within the section's window."""
    along, _, aside = plane.project(traces[["x", "y", "z"]].to_numpy()).T
    inside = (np.abs(aside) <= plane.half_width) & (along >= 0) & (along <= plane.length)
    return int(pd.Series(inside).groupby(traces["hole"].to_numpy()).all().sum())


@pytest.mark.parametrize("bearing", [0, 17.3, 90, 133, 179])
@pytest.mark.parametrize(
    ("fences", "gap", "holes", "spacing", "dip"),
    [(8, 50, 7, 25, -90), (11, 60, 3, 40, -90), (4, 800, 12, 20, -90), (7, 40, 4, 40, -60)],
)
def test_each_fence_gets_its_section(bearing, fences, gap, holes, spacing, dip):
    traces = holes_at(grid(bearing, fences, gap, holes, spacing, jitter=1.5), bearing, dip)
    planes = along_fences(traces)
    assert off_bearing(planes, bearing) < 1.5
    assert [holes_on(plane, traces) for plane in planes] == [holes] * fences


@pytest.mark.parametrize(("preferred", "expected"), [(40, 25), (300, 115), (190, 25)])
@pytest.mark.parametrize("fences", [3, 8])
def test_the_dip_direction_settles_a_square_grid(preferred, expected, fences):
    traces = holes_at(grid(25, fences, 50, 8, 50, jitter=2))
    assert off_bearing(along_fences(traces, bearing=preferred), expected) < 1.5


def test_the_dip_direction_does_not_overrule_clear_fences():
    assert off_bearing(along_fences(holes_at(grid(25, 6, 100, 8, 25)), bearing=115), 25) < 1


def test_underground_fans_are_fences():
    sites = np.repeat(grid(60, 6, 25, 1, 0), 7, axis=0)
    traces = holes_at(sites, 60, np.linspace(-60, 45, 7), length=120)
    assert [holes_on(plane, traces) for plane in along_fences(traces)] == [7] * 6


@pytest.mark.parametrize("seed", range(4))
def test_scattered_holes_get_even_sections_across_the_long_axis(seed):
    along, aside = np.random.default_rng(seed).uniform(0, [2000, 400], (150, 2)).T
    planes = along_fences(holes_at(np.outer(along, heading(30)) + np.outer(aside, heading(120))))
    gaps = np.diff([plane.start @ heading(plane.bearing + 90) for plane in planes])
    assert len(planes) == 12
    assert off_bearing(planes, 120) < 4
    assert gaps == pytest.approx(gaps[0])


@pytest.mark.parametrize(
    ("sites", "dip", "bearing"),
    [([(0, 0)], -90, 90), ([(0, 0)], -55, 20), ([(0, 0), (70, 70)], -90, 45)],
)
def test_a_hole_or_two_share_one_section(sites, dip, bearing):
    traces = holes_at(sites, 20, dip)
    [plane] = along_fences(traces)
    assert holes_on(plane, traces) == len(sites)
    assert off_bearing([plane], bearing) < 0.1


def test_the_chosen_fences_are_well_drilled_and_well_spread():
    long, short = grid(90, 15, 200, 10, 25), grid(90, 15, 200, 4, 25) + np.array([0, 100])
    traces = holes_at(np.vstack([long, short]))
    planes = along_fences(traces, most=5)
    northings = sorted(plane.start[1] for plane in planes)
    assert [holes_on(plane, traces) for plane in planes] == [10] * 5
    assert np.diff(northings).min() >= 400


def test_distant_groups_get_their_own_sections_and_levels():
    near = holes_at(grid(90, 20, 80, 6, 30))
    far = holes_at(grid(30, 3, 80, 4, 30) + np.array([40_000, 0]), top=1500, prefix="F")
    traces = pd.concat([near, far], ignore_index=True)
    planes, plans = along_fences(traces), levels(traces)
    assert len(planes) == 12
    assert max(plane.length for plane in [*planes, *plans]) < 2000
    assert off_bearing([p for p in planes if p.start[0] > HOME[0] + 30_000], 30) < 1
    assert [plan.elevation // 1000 for plan in plans] == [0, 0, 0, 1, 1, 1]
    assert [plan.name for plan in at_elevations(traces, [1400])] == ["Level 1400, area 2"]


def test_levels_are_round_and_pass_through_most_of_the_drilling():
    shallow = holes_at(grid(0, 8, 50, 8, 50), length=100, top=403.7)
    deep = holes_at([(10, 10)], length=900, top=403.7, prefix="D")
    elevations = [plan.elevation for plan in levels(pd.concat([shallow, deep]))]
    assert len(elevations) == 3
    assert all(304 < elevation < 403 and elevation % 5 == 0 for elevation in elevations)


def test_a_given_line_is_seen_with_its_first_point_on_the_left():
    [plane] = along_lines(holes_at(grid(0, 3, 50, 3, 50)), [(100, 0, 0, 0)])
    assert (plane.start, plane.view_bearing) == ((100, 0), 180)


@pytest.mark.parametrize("line", [(1, 2, 3), (1, 2, 1, 2), (0, 0, np.nan, 1)])
def test_a_line_that_is_not_one_is_refused(line):
    with pytest.raises(SettingsError, match="Section 1"):
        along_lines(holes_at([(0, 0)]), [line])


@pytest.mark.parametrize(("name", "azimuth"), [("babbitt", 327), ("iron_skarn", 312)])
def test_real_fences_follow_the_surveyed_azimuth(real_data, name, azimuth):
    holes = gossan.read_holes(real_data / "holes" / name)
    assert off_bearing(along_fences(holes.traces().polylines(holes.ends)), azimuth) < 1
