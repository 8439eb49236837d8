"""gossan demo: every job, on a made-up project."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from gossan.io.results.folder import final_path
from gossan.layers import layers_in
from gossan.registry.stores.local import repoint
from gossan.registry.stores.location import DATABASE
from gossan.synthetic.deposit import CRS
from gossan.views.report.page import Links, Picture, Section, write_report
from gossan.workflows import jobs
from gossan.workflows.outcome import Outcome, joined
from gossan.workflows.results import Result
from gossan.workflows.synth.settings import DemoSettings

Results = dict[str, Result]
"""By their titles in index.html."""


def run(settings: DemoSettings, folder: Path) -> Outcome:
    seed, store = settings.seed, folder / "mlruns"
    deposit = jobs.synth_deposit(seed=seed, out=folder / "deposit")
    new_holes = jobs.synth_deposit(seed=seed + 1, hole_count=12, out=folder / "new-holes")
    field = jobs.synth_roll_front(seed=seed, well_count=36, length=40, out=folder / "field")
    district = jobs.synth_sediments(seed=seed, out=folder / "sediments")
    boreholes = jobs.synth_wells(seed=seed, well_count=6, out=folder / "boreholes")

    results = {
        **_run_pseudologs(deposit.folder, new_holes.folder, store, folder),
        **_run_rock_types(deposit.folder, store, folder),
        **_run_grades(deposit.folder, store, folder),
        **_run_well_logs(field, store, folder),
        **_run_maps(district, store, folder),
        "The made-up survey": district,
        "Synthetic boreholes": boreholes,
        "The made-up well field": field,
        "The made-up deposit": deposit,
        **_run_hole_tables(deposit.folder, folder),
    }
    # The store would otherwise update its addresses at its first use, and seem to have been edited.
    repoint(store / DATABASE, store.as_uri(), final_path(store).as_uri())

    notes = ["Every job was run on made-up ground, whose true geology is known."]
    outcome = Outcome("Gossan demo", notes, page="index.html") + joined(
        _describe_result(title, result) for title, result in results.items()
    )
    write_report(outcome.title, outcome.notes, outcome.sections, "", folder / "index.html")
    return outcome


def _run_pseudologs(holes: Path, new_holes: Path, store: Path, folder: Path) -> Results:
    first_hole = pd.read_csv(holes / "collar.csv")["hole"][0]
    model = {"crs": CRS, "store": store, "name": "intrusion"}
    logs = jobs.pseudolog(holes, **model, scale_space=[first_hole], out=folder / "pseudolog")
    jobs.pseudolog(holes, **model, variables="Al,Mg", out=folder / "two-elements")
    comparison = jobs.compare_models(
        ["intrusion/2", "intrusion/1"], store=store, out=folder / "compare"
    )
    predicted = jobs.predict("intrusion/1", new_holes, crs=CRS, store=store, out=folder / "predict")
    solids = jobs.geology(logs.folder, store=store, name="solids", out=folder / "geology")
    return {
        "Pseudo-logs": logs,
        "Solids of the pseudo-logs": solids,
        "Are two elements enough?": comparison,
        "The model on new holes": predicted,
    }


def _run_rock_types(holes: Path, store: Path, folder: Path) -> Results:
    trained = jobs.train_rocks(
        holes, crs=CRS, store=store, target="lithology", name="rocks", out=folder / "rocks"
    )
    blocks = jobs.predict(
        "rocks", holes, crs=CRS, store=store, block="20,20,5", out=folder / "rock-blocks"
    )
    return {"Rock types, learnt from the log": trained, "Rock block model": blocks}


def _run_grades(holes: Path, store: Path, folder: Path) -> Results:
    nickel = {"crs": CRS, "variables": "Ni", "density": 3.1, "cutoff": 2500, "block": "20,20,5"}
    blocks = jobs.krige(holes, **nickel, store=store, name="nickel", out=folder / "krige")
    return {
        "Nickel block model": blocks,
        "Nickel simulation": jobs.simulate(holes, **nickel, out=folder / "simulate"),
        "Variograms": jobs.variogram(holes, crs=CRS, variables="Ni,Cu", out=folder / "variogram"),
        "Copper intercepts": jobs.intercepts(
            holes, crs=CRS, variables="Cu,Ni", cutoff=1000, out=folder / "intercepts"
        ),
    }


def _run_well_logs(field: Result, store: Path, folder: Path) -> Results:
    wells = {"wells": field.folder, "crs": field.summary["crs"], "store": store}
    zones = jobs.train_roz(
        **wells,
        target="roz",
        name="roz",
        gamma_factor=field.summary["gamma_factor"],
        kpp=0.8,
        out=folder / "roz",
    )
    lithology = jobs.train_lithology(
        **wells,
        target="lithology",
        name="lithology",
        learner="lightgbm",
        ceiling=True,
        out=folder / "lithology",
    )
    return {"Oxidation zones from well logs": zones, "Lithology from well logs": lithology}


def _run_maps(district: Result, store: Path, folder: Path) -> Results:
    survey = {
        "samples": district.folder / "samples.csv",
        "elements": district.summary["pathfinders"],
    }
    prospectivity = jobs.prospect(
        **survey,
        faults=district.folder / "faults.gpkg",
        occurrences=district.folder / "occurrences.csv",
        store=store,
        name="district",
        out=folder / "prospect",
    )
    layers = jobs.grid(**survey, out=folder / "grid")
    return {"Prospectivity map": prospectivity, "Geochemical layers": layers}


def _run_hole_tables(holes: Path, folder: Path) -> Results:
    return {
        "Check": jobs.check(holes, crs=CRS, out=folder / "check"),
        "Desurvey": jobs.desurvey(holes, crs=CRS, out=folder / "desurvey"),
        "Composites": jobs.composite(
            holes, crs=CRS, length=5, within="lithology", out=folder / "composite"
        ),
    }


def _describe_result(title: str, result: Result) -> Outcome:
    """A job's notes, links and layers, as seen from the demo's folder."""
    subfolder = result.folder.name
    links = {"Report": f"{subfolder}/report.html"}
    if (result.folder / "scene.html").exists():
        links["3D scene"] = f"{subfolder}/scene.html"
    contents: list[str | Links | Picture] = [" ".join(result.summary["notes"]), Links(links)]
    if (result.folder / "scene.png").exists():
        contents.append(Picture(f"{subfolder}/scene.png", title))
    layers = [
        replace(
            layer,
            name=f"{title}: {layer.name}",
            files=[f"{subfolder}/{file}" for file in layer.files],
        )
        for layer in layers_in(result.summary)
    ]
    return Outcome(sections=[Section(title, contents)], layers=layers)
