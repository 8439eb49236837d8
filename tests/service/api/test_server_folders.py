from pathlib import Path

import pytest

import gossan
from gossan.service.api.server_folders import without_any_folder, without_service_folders


@pytest.mark.parametrize(
    ("home", "store", "text", "shown"),
    [
        ("/data", None, "/data/datasets/0a/North/a.csv, row 2", "North/a.csv, row 2"),
        ("/data", None, "Cannot write /data/jobs/0a/result/a.tif.", "Cannot write a.tif."),
        ("/data", None, "AB+/data/x /database my/data/x", "AB+/data/x /database my/data/x"),
        ("/data/home", "/data", "Scored in /data/home/datasets/0a/N.", "Scored in N."),
        ("/h", "/s", "Registered as m/1 in /s.", "Registered as m/1."),
        ("/h", "/s", 'import "/h/jobs/0a/result/m" --store "/s"', 'import "m"'),
        ("/h", "sqlite:////s/team.db", "/s/team.db is not ours", "team.db is not ours"),
        ("/R&D", None, "<li>/R&amp;D/datasets/0a/N</li>", "<li>N</li>"),
        (r"C:\home", None, r'holes = "C:\\home\\datasets\\0a\\N"', 'holes = "N"'),
    ],
)
def test_a_folder_is_cut_from_paths_however_they_are_written(home, store, text, shown):
    assert without_service_folders(text, home, store) == shown


def test_a_traceback_names_modules_but_not_where_they_are_installed(tmp_path):
    text = f'File "{gossan.__file__}", line 1\nFile "{pytest.__file__}", line 2'
    inner = Path("gossan", "__init__.py"), Path("pytest", "__init__.py")
    assert without_any_folder(text, tmp_path, None) == (
        'File "{}", line 1\nFile "{}", line 2'.format(*inner)
    )
