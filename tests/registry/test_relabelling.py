"""Relabelling the classifiers of the format-1 store. Mosaics are tested with their job."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gossan


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("relabelling")
    with zipfile.ZipFile(Path(__file__).parent / "fixtures" / "format-1.zip") as archive:
        archive.extractall(home)
    return home


def first_of(kind, home):
    registry = gossan.Registry(home / "store")
    version = next(one for one in registry.versions() if one.kind == kind)
    return registry, version, home / f"{registry.show(version).kind.takes}.csv"


@pytest.mark.parametrize("kind", ["mosaic", "rocks", "lithology"])
def test_a_renamed_model_predicts_the_same_under_its_new_names(home, kind, tmp_path):
    registry, old, data = first_of(kind, home)
    classes = registry.show(old).record.classes
    # The new names sort the other way round.
    names = {name: f"Rock {99 - rank}" for rank, name in enumerate(sorted(classes))}
    new = registry.relabel(old, names, {"Rock 99": "#123456"})
    expected = registry.predict(old, data).rename(
        columns={f"p_{a}": f"p_{b}" for a, b in names.items()}
    )
    expected["prediction"] = expected["prediction"].replace(names)
    assert_frame_equal(registry.predict(new, data), expected, check_dtype=False)
    assert registry.show(new).record.metrics.keys() == registry.show(old).record.metrics.keys()

    result = gossan.predict(new, data, store=home / "store", out=tmp_path / "out")
    assert result.summary["layers"][0]["legend"]["Rock 99"] == "#123456"
    assert set(pd.read_csv(result.folder / "predictions.csv")["prediction"].dropna()) <= {
        *names.values()
    }


def test_what_cannot_be_relabelled_says_what_to_do(home):
    registry, rocks, _ = first_of("rocks", home)
    first, second, *_ = registry.show(rocks).record.classes
    with pytest.raises(gossan.SettingsError, match="Train it again with --merge"):
        registry.relabel(rocks, {first: second})
    zones = first_of("roz", home)[1]
    code = registry.show(zones).record.classes[0]
    with pytest.raises(gossan.SettingsError, match="only their colours"):
        registry.relabel(zones, {code: "Sand"})
    assert registry.load(registry.relabel(zones, colours={code: "123456"})).colours_ == {
        code: "#123456"
    }
    with pytest.raises(gossan.SettingsError, match="cannot be relabelled"):
        registry.relabel(first_of("blocks", home)[1], colours={"ore": "#123456"})


def test_a_renamed_classifier_is_compared_and_scored_as_it_was(home):
    registry, old, _ = first_of("rocks", home)
    classes = registry.show(old).record.classes
    new = registry.relabel(old, {name: f"New {name}" for name in classes})
    assert registry.compare(old, new).contests[0].difference.value == 0
    with pytest.raises(gossan.SettingsError, match="reads as another class"):
        registry.relabel(new, {f"New {classes[0]}": classes[1]})
