import pytest

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import analyte
from gossan.columns.grammar import readings
from gossan.columns.roles import find_roles, length_unit, spare_coordinates

HEADERS = {
    "hole": "DRILLHOLE_NUMBER DDH_No Site_Code COD_SONDAJE DrillID Hole_Code Nro_Sondaje BHID",
    "from": "DH_DEPTH_FROM mFrom Lith_From From_Depth_m Depth_ft_From SAMPFROM",
    "depth": "Survey_Depth_m DEPTH_MD Down_Hole_Depth DH_Depth",
    "end": "Max_Depth_m EOH_Depth Depth_Final Drilled_Length End_of_Hole",
    "x": "X_MGA MGA94_51_Easting Orig_East UTME_NAD83 East_m_DGPS ESTE_WGS84_19S",
    "y": "Y_MGA MGA51N Northing_Z50 NAT_North",
    "z": "mRL RL_AHD Elevation_masl Collar_Z_ft",
    "longitude": "LONGITUDE_GDA2020 Long_DD Dec_Long_WGS84",
    "azimuth": "Orig_Azi Azimuth_True AZI_MAG MGA_Azimuth_deg azimuth_rad",
    "dip": "Orig_Dip Dip_Collar_deg Planned_Dip",
}


@pytest.mark.parametrize("role", HEADERS)
def test_a_role_is_found_among_its_qualifiers_in_any_order(role):
    assert [h for h in HEADERS[role].split() if role not in readings(h)] == []


def test_ordinary_headers_play_no_role():
    plain = "Date Zn Mn Zone Drill_code Hole_Type Sample_ID Sample_Length Mag_Dip Water_Depth Node"
    assert [header for header in [*plain.split(), "Y_ppm", "N_pct"] if readings(header)] == []


def test_a_unit_counts_wherever_it_stands():
    assert [*map(length_unit, ["ft_From", "Depth_ft_To", "mRL", "Mn"])] == ["ft", "ft", "m", None]


def test_x_and_y_come_from_one_grid():
    roles = find_roles(["Local_North", "MGA_East", "Local_East", "GPS_North", "MGA_North"])
    assert (roles["x"], roles["y"]) == ("MGA_East", "MGA_North")


def test_dates_are_no_interval():
    assert "from" not in find_roles(["hole", "Date_From", "Date_To"])


def test_a_y_is_a_coordinate_only_beside_its_x():
    assert {"yb", "Y_end"} <= spare_coordinates(["xb", "yb", "zb", "X_end", "Y_end"])
    assert not spare_coordinates(["Yb", "Y", "Zn", "XRF_Cu"])


def test_iodine_needs_a_unit_since_i_is_also_a_numeral():
    assert find_variable("I", ["Cu_mgkg", "I_mgkg"]) == "I_mgkg"
    assert analyte("I") is None and analyte("Cu_I_ppm").species == "Cu"
