import pytest

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import analyte
from gossan.columns.roles import find_roles, length_unit
from gossan.errors import SettingsError


@pytest.mark.parametrize(
    ("header", "species", "unit"),
    [
        ("Cu_pct", "Cu", "%"), ("CU%", "Cu", "%"), ("Cuppm", "Cu", "ppm"), ("AS_", "As", None),
        ("Si02", "SiO2", None), ("Au [ppb]", "Au", "ppb"), ("Au (g/t)", "Au", "ppm"),
        ("Au_ppm_FA30", "Au", "ppm"), ("CO", "Co", None), ("CAO", "CaO", None),
        ("Y_ppm", "Y", "ppm"), ("Fe₂O₃ wt%", "Fe2O3", "%"), ("Top5_Ag_mg/kg", "Ag", "ppm"),
        ("Copper", "Cu", None), ("Ag oz/t", "Ag", "oz/t"),
    ],
)  # fmt: skip
def test_headers_name_their_analyte_and_unit(header, species, unit):
    assert (analyte(header).species, analyte(header).unit) == (species, unit)


@pytest.mark.parametrize(
    "header",
    ["MET", "PH", "NUMBER", "No", "At", "P2O5AP", "Cu/Zn", "Cu_Zn", "Au_eq", "CuEq", "Cu_length",
     "Recovery_pct", "Y_collar", "Cu_pct_censored"],
)  # fmt: skip
def test_other_headers_are_not_assays(header):
    assert analyte(header) is None


def test_y_is_a_northing_only_beside_an_easting_that_has_no_other():
    assert find_roles(["X", "Y", "Z"])["y"] == "Y"
    assert find_roles(["East", "North", "Y"])["y"] == "North"
    assert "y" not in find_roles(["Longitude", "Latitude", "Y"])
    assert "y" not in find_roles(["X", "Y_ppm"])


def test_roles_ignore_case_accents_and_units():
    roles = find_roles(["FURO", "De (m)", "Até (m)"])
    assert roles == {"hole": "FURO", "from": "De (m)", "to": "Até (m)"}
    assert length_unit("Depth_ft") == "ft"


def test_a_chosen_header_beats_a_recognised_one():
    assert find_roles(["HoleID", "Alias"], {"hole": "alias"}) == {"hole": "Alias"}


def test_a_variable_is_found_by_header_or_element_in_any_case():
    headers = ["Cu_pct", "TIO2", "Au_ppm", "Au_ppb"]
    assert [find_variable(n, headers) for n in ("cu", "Ti", "au_PPB")] == [
        "Cu_pct",
        "TIO2",
        "Au_ppb",
    ]
    with pytest.raises(SettingsError, match="Au_ppm or Au_ppb"):
        find_variable("Au", headers)
    with pytest.raises(SettingsError, match=r"no variable 'Zn'. Found: Cu_pct"):
        find_variable("Zn", headers)
