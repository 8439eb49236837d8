"""The resource table, against sums that can be done by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gossan.errors import SettingsError
from gossan.spatial.blocks.grid import Blocks, Grid, SubBlocks
from gossan.views.report.page import Table
from gossan.workflows.grades.resource_settings import ResourceSettings
from gossan.workflows.grades.resources import given_cutoffs, write_resources

VARIABLES = ["Cu_pct", "Au_ppm"]
CLASSES = ["high", "medium", "low", "beyond range"]

# Rows of 250, 750, 1,000, 1,000 and 1,000 m³, and so of 1,000, 1,500, 3,000, 2,000 and 2,000 t.
BLOCKS = Blocks(
    Grid((0, 0, 0), (10, 10, 10), (4, 1, 1), 30),
    np.array([0, 0, 1, 2, 3]),
    pd.DataFrame(
        {
            "Cu_pct": np.float32([2, 0.1, 0.7, 5, np.nan]),
            "Au_ppm": np.float32([3, 1, np.nan, 9, np.nan]),
            "domain": pd.Categorical(["vein", "host", "host", "vein", "host"]),
            "density": [4, 2, 3, 2, 2],
            "confidence": pd.Categorical.from_codes([0, 0, 2, 3, 2], CLASSES, ordered=True),
        }
    ),
    SubBlocks(
        (4, 1, 1),
        np.uint8([[0, 0, 0], [1, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]),
        np.uint8([[1, 1, 1], [3, 1, 1], [4, 1, 1], [4, 1, 1], [4, 1, 1]]),
    ),
)


@pytest.fixture
def report(tmp_path):
    def run(blocks=BLOCKS, main=0.7, unit="m", lower_bounds=(), **options):
        settings, cutoffs = ResourceSettings.parse(options), {"Cu_pct": main, "Au_ppm": 1}
        outcome = write_resources(
            blocks, VARIABLES, cutoffs, lower_bounds, unit, settings, tmp_path
        )
        table = pd.read_csv(tmp_path / "resources.csv")
        return table.set_index(["cutoff", "domain", "confidence"]), outcome

    return run


def test_grades_are_weighted_by_mass_and_a_grade_at_the_cutoff_passes(report):
    table, outcome = report()
    total = table.loc[0.7, "total", "total"]
    assert (total["volume_m3"], total["tonnes"]) == (1250, 4000)
    assert (total["Cu_pct"], total["Cu_metal_t"]) == pytest.approx((1.025, 41))
    assert outcome.metrics["resources"]["tonnes"] == 4000
    assert "4,000 t at 1.02% Cu (41 t), 3 g/t Au (96.5 oz)" in outcome.notes[0]


def test_blocks_beyond_range_have_rows_but_are_in_no_total(report):
    table, outcome = report()
    vein = table.loc[0.7].loc["vein", "tonnes"]
    assert vein.to_dict() == {"high": 1000, "total": 1000, "beyond range": 2000}
    assert "2,000 t" in outcome.notes[1]


def test_a_missing_grade_is_neither_zero_nor_spread_over_other_blocks(report):
    table, outcome = report()
    total = table.loc[0.7, "total", "total"]
    assert (total["Au_ppm"], total["Au_estimated_pct"]) == (3, 25)
    assert total["Au_metal_oz"] == pytest.approx(3000 / 31.1035, rel=1e-5)
    assert np.isnan(table.loc[(0.7, "host", "total"), "Au_metal_oz"])
    assert any("Au has no estimate in 75%" in line for line in outcome.notes)


def test_grades_that_every_block_has_get_no_column_of_coverage(report):
    random = np.random.default_rng(0)
    values = pd.DataFrame(random.lognormal(size=(900, 3)), columns=[*VARIABLES, "density"])
    table, outcome = report(Blocks(Grid((0, 0, 0), (3, 3, 3), (900, 1, 1)), np.arange(900), values))
    assert table.filter(like="estimated").columns.empty
    assert len(outcome.notes) == 1


def test_feet_are_converted_and_an_unknown_unit_gives_volume(report):
    in_feet = report(unit="ft")[0].loc[0.7, "total", "total"]
    assert in_feet["tonnes"] == pytest.approx(4000 * 0.028316847)
    unknown = report(unit=None)[0].loc[0.7, "total", "total"]
    assert "tonnes" not in unknown
    assert unknown["Cu_pct"] == pytest.approx((250 * 2 + 1000 * 0.7) / 1250)


def test_one_domain_and_an_empty_cutoff_still_have_totals(report):
    blocks = replace(BLOCKS, values=BLOCKS.values.drop(columns="domain"))
    table, outcome = report(blocks, main=8, cutoffs="0,5000ppm")
    totals = table.xs(("total", "total"), level=[1, 2])["tonnes"]
    assert totals.to_dict() == {0: 5500, 0.5: 4000, 8: 0}
    assert "there is nothing" in outcome.notes[0]


def test_a_domain_called_total_is_not_taken_for_the_total(report):
    domains = BLOCKS.values["domain"].cat.rename_categories({"vein": "total"})
    _, outcome = report(replace(BLOCKS, values=BLOCKS.values.assign(domain=domains)))
    assert outcome.metrics["resources"]["tonnes"] == 4000


def test_an_equivalent_from_prices_and_recoveries_lets_in_gold_rich_blocks(report):
    # 1% Cu earns 100 x 0.9 a tonne, and 1 g/t Au earns 100 x 0.6.
    table, _ = report(equivalent="Cu=10000/t,Au=3110.34768/oz", recovery="Cu=90%,Au=60")
    total = table.loc[0.7, "total", "total"]
    assert (total["cutoff_on"], total["tonnes"]) == ("CuEq_pct", 5500)
    assert total["CuEq_metal_t"] == pytest.approx(42.5 + 45 * 2 / 3)


def test_a_gold_equivalent_is_in_ounces_and_takes_the_cutoff_of_gold(report):
    table, outcome = report(equivalent="Au=1,Cu=1.5", lower_bounds=["Cu_pct"])
    assert outcome.metrics["resources"]["cutoff"] == 1
    assert table.loc[(1, "vein", "total"), "AuEq_metal_oz"] == pytest.approx(192.904, rel=1e-5)
    assert set(table["lower_bounds"]) == {"AuEq_ppm; Cu_pct"}


def test_the_report_disclaims_the_classes_and_labels_lower_bounds(report):
    (section,) = report(lower_bounds=["Au_ppm"])[1].sections
    assert "not a code-compliant classification" in section.blocks[0]
    by_cutoff, by_domain, _ = (block for block in section.blocks if isinstance(block, Table))
    assert "Au metal (oz), lower bound" in by_cutoff.frame
    assert by_domain.rows[-1][:3] == ["total", "1,250", "4,000"]


GRADES = np.random.default_rng(0).lognormal(0, 1, 500)
COMPOSITES = pd.DataFrame(
    {"Cu_pct": GRADES / 4, "Zn_ppm": GRADES * 900, "Au_ppb": GRADES * 300, "Pb": GRADES}
)


def read(variables, **options):
    return given_cutoffs(ResourceSettings.parse(options), COMPOSITES, variables.split(","))


@pytest.mark.parametrize(
    ("variables", "options", "expected"),
    [
        ("Cu_pct,Zn_ppm", {}, {}),
        ("Cu_pct,Zn_ppm", {"cutoff": 0.3}, {"Cu_pct": 0.3}),
        ("Cu_pct,Zn_ppm", {"cutoff": [0, 2500.0]}, {"Cu_pct": 0, "Zn_ppm": 2500}),
        ("Cu_pct,Au_ppb", {"cutoff": "3000 ppm,1g/t"}, {"Cu_pct": 0.3, "Au_ppb": 1000}),
        ("Zn_ppm", {"cutoff": "0.3ppm"}, {"Zn_ppm": 0.3}),
        ("Zn_ppm", {"cutoffs": "0,0.5%,0.2%"}, {"Zn_ppm": 2000}),
    ],
)
def test_cutoffs_come_back_in_their_columns_units(variables, options, expected):
    assert read(variables, **options) == expected


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ("Zn_ppm", {"cutoff": 0.3}, "Did you mean 0.3%, which is 3,000 ppm"),
        ("Cu_pct", {"cutoff": 5000}, "Did you mean 5000ppm, which is 0.5%"),
        ("Au_ppb", {"cutoffs": "0.5,1"}, "Did you mean 0.5g/t, which is 500 ppb"),
        ("Pb", {"cutoff": 5000}, "far above the highest grade"),
        ("Pb", {"cutoff": "1%"}, "states none"),
        ("Pb", {"cutoff": "1 furlong"}, "is not a grade"),
        ("Pb", {"cutoff": "nan"}, "is not a grade"),
        ("Pb", {"cutoff": "1,2"}, "--cutoffs"),
        ("Cu_pct", {"equivalent": "Cu=1,Au=2"}, "only metals in --variables"),
        ("Cu_pct,Pb", {"equivalent": "Cu=9000/t,Pb=2000/t"}, "states no unit"),
        ("Cu_pct,Au_ppb", {"equivalent": "Cu=9000,Au=2400/oz"}, "mixes prices and factors"),
        ("Cu_pct,Au_ppb", {"equivalent": "Cu=9000,Au=2400"}, "look like prices"),
        ("Cu_pct,Au_ppb", {"equivalent": "Cu=4/lb,Au=80/g", "recovery": "Cu=90"}, "these metals"),
        ("Cu_pct,Au_ppb", {"recovery": "Cu=90"}, "needs prices"),
    ],
)
def test_doubtful_settings_stop_the_job_and_say_why(variables, options, message):
    with pytest.raises(SettingsError, match=message):
        read(variables, **options)
