import numpy as np
import pytest

from gossan.spatial.sections.plane import Plane
from gossan.views.sections.drawing import rectangle
from gossan.views.sections.frame import Frame
from gossan.views.sections.hatching import hatch_lines


def test_hatching_covers_only_unsure_ground_within_the_solids():
    plane = Plane("A", (1000, 50), (1000, 330), 5)
    frame = Frame(np.array([[0, 0], [280, 200.0]]), 1000, 1, "m")
    solid, cavity = rectangle(10, 10, 270, 190)[:4], rectangle(30, 80, 70, 120)[:0:-1]
    asked = []

    def confidence(points):
        asked.append(len(points))
        return (points[:, 1] - 50) / 280

    rings = [frame.to_paper(solid), frame.to_paper(cavity)]
    lines = frame.from_paper(np.array(hatch_lines(rings, plane, frame, confidence)))
    assert lines.min(axis=(0, 1)) == pytest.approx([10, 10], abs=0.6)
    assert lines.max(axis=(0, 1)) == pytest.approx([0.6 * 280, 190], abs=0.6)
    points = np.linspace(lines[:, 0], lines[:, 1], 100).reshape(-1, 2)
    assert np.abs(points - [50, 100]).max(axis=1).min() == pytest.approx(20, abs=0.6)
    assert 5000 < sum(asked) <= 10_000
