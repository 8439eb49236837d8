"""gossan demo: every job, on a made-up project."""

from pathlib import Path

import pandas as pd

from gossan.io.results.folder import final_path
from gossan.registry.stores.local import repoint
from gossan.registry.stores.location import DATABASE
from gossan.synthetic.deposit import CRS
from gossan.views.report.page import Links, Picture, Section, write_report
from gossan.workflows import jobs
from gossan.workflows.outcome import Outcome
from gossan.workflows.results import Result
from gossan.workflows.synth.settings import DemoSettings


def run(settings: DemoSettings, folder: Path) -> Outcome:
    deposit = jobs.synth_deposit(seed=settings.seed, out=folder / "deposit")
    holes = {"holes": deposit.folder, "crs": CRS}
    store = {"store": folder / "mlruns"}
    first = pd.read_csv(deposit.folder / "collar.csv")["hole"][0]
    logs = jobs.pseudolog(
        **holes, **store, name="intrusion", scale_space=[first], out=folder / "pseudolog"
    )
    jobs.pseudolog(
        **holes, **store, name="intrusion", variables="Al,Mg", out=folder / "two-elements"
    )
    infill = jobs.synth_deposit(seed=settings.seed + 1, hole_count=12, out=folder / "new-holes")
    field = jobs.synth_roll_front(
        seed=settings.seed, well_count=36, length=40, out=folder / "field"
    )
    wells = {"wells": field.folder, "crs": field.summary["crs"], **store}
    district = jobs.synth_sediments(seed=settings.seed, out=folder / "sediments")
    survey = {
        "samples": district.folder / "samples.csv",
        "elements": district.summary["pathfinders"],
    }
    known = {
        "faults": district.folder / "faults.gpkg",
        "occurrences": district.folder / "occurrences.csv",
    }
    results = {
        "Pseudo-logs": logs,
        "Are two elements enough?": jobs.compare_models(
            ["intrusion/2", "intrusion/1"], **store, out=folder / "compare"
        ),
        "The model on new holes": jobs.predict(
            "intrusion/1", infill.folder, crs=CRS, **store, out=folder / "predict"
        ),
        "Rock types, learnt from the log": jobs.train_rocks(
            **holes, **store, target="lithology", name="rocks", out=folder / "rocks"
        ),
        "Rock block model": jobs.predict(
            "rocks", deposit.folder, crs=CRS, **store, block="20,20,5", out=folder / "rock-blocks"
        ),
        "Nickel block model": jobs.krige(
            **holes, variables="Ni", density=3.1, cutoff=2500, block="20,20,5", out=folder / "krige"
        ),
        "Nickel simulation": jobs.simulate(
            **holes,
            variables="Ni",
            density=3.1,
            cutoff=2500,
            block="20,20,5",
            out=folder / "simulate",
        ),
        "Variograms": jobs.variogram(**holes, variables="Ni,Cu", out=folder / "variogram"),
        "Copper intercepts": jobs.intercepts(
            **holes, variables="Cu,Ni", cutoff=1000, out=folder / "intercepts"
        ),
        "Oxidation zones from well logs": jobs.train_roz(
            **wells,
            target="roz",
            name="roz",
            gamma_factor=field.summary["gamma_factor"],
            kpp=0.8,
            out=folder / "roz",
        ),
        "Lithology from well logs": jobs.train_lithology(
            **wells,
            target="lithology",
            name="lithology",
            learner="lightgbm",
            ceiling=True,
            out=folder / "lithology",
        ),
        "Prospectivity map": jobs.prospect(
            **survey, **known, **store, name="district", out=folder / "prospect"
        ),
        "Geochemical layers": jobs.grid(**survey, out=folder / "grid"),
        "The made-up survey": district,
        "Synthetic boreholes": jobs.synth_wells(
            seed=settings.seed, well_count=6, out=folder / "boreholes"
        ),
        "The made-up well field": field,
        "The made-up deposit": deposit,
        "Check": jobs.check(**holes, out=folder / "check"),
        "Desurvey": jobs.desurvey(**holes, out=folder / "desurvey"),
        "Composites": jobs.composite(
            **holes, length=5, within="lithology", out=folder / "composite"
        ),
    }
    # Or the store would update its own addresses at its first use, and so seem to have been edited.
    repoint(store["store"] / DATABASE, store["store"].as_uri(), final_path(store["store"]).as_uri())
    notes = ["Every job was run on made-up ground, whose true geology is known."]
    sections = [_section(title, result) for title, result in results.items()]
    write_report("Gossan demo", notes, sections, "", folder / "index.html")
    return Outcome("Gossan demo", notes, sections, page="index.html")


def _section(title: str, result: Result) -> Section:
    home = result.folder.name
    pages = {"Report": "report.html", "3D scene": "scene.html"}
    links = {
        name: f"{home}/{page}" for name, page in pages.items() if (result.folder / page).exists()
    }
    pictures = [Picture(f"{home}/scene.png", title)] * (result.folder / "scene.png").exists()
    return Section(title, [" ".join(result.summary["notes"]), Links(links), *pictures])
