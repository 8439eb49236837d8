import pytest

from gossan.views.scene.viewer import write_viewer
from tests.views.viewer_page import Viewer


@pytest.fixture
def show(open_page, tmp_path):
    def opened(scene):
        write_viewer(scene, tmp_path / "scene.html")
        page = open_page(tmp_path / "scene.html")
        page.wait_for_selector('[aria-busy="false"]')
        return Viewer(page)

    return opened
