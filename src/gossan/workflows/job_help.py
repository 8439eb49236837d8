"""The docstring of each job, made from its settings and an example."""

import inspect
import textwrap

from pydantic.fields import FieldInfo

from gossan.workflows.settings import Settings, choices_of

# The tests run these, in a folder that has the files which they name.
EXAMPLES = {
    "demo": """
        >>> gossan.demo(out="demo").page.name  # doctest: +SKIP
        'index.html'""",
    "check": """
        >>> gossan.check("drilling").failed
        False""",
    "desurvey": """
        >>> result = gossan.desurvey("drilling")
        >>> result.summary["layers"][0]["files"]
        ['samples.csv', 'samples.gpkg']""",
    "composite": """
        >>> result = gossan.composite("drilling", length=5, within="lithology")
        >>> result.summary["layers"][0]["files"]
        ['composites.csv']""",
    "pseudolog": """
        >>> result = gossan.pseudolog("drilling", classes=4, name="logs", store="store")
        >>> result.summary["model"], len(result.summary["classes"])
        ('logs/1', 4)""",
    "geology": """
        >>> result = gossan.geology("drilling", target="lithology", folds=2, store="store")
        >>> result.summary["model"], (result.folder / "solids.dxf").exists()
        ('drilling-geology/1', True)""",
    "intercepts": """
        >>> result = gossan.intercepts("drilling", variables="Cu", cutoff="0.01%")
        >>> result.summary["metrics"]["intercepts"] > 0
        True""",
    "variogram": """
        >>> result = gossan.variogram("drilling", variables="Cu")
        >>> (result.folder / "variograms.json").exists()
        True""",
    "krige": """
        >>> result = gossan.krige("drilling", variables="Cu", block=[40, 40, 20], density=2.7)
        >>> result.summary["block"]
        (40.0, 40.0, 20.0)""",
    "simulate": """
        >>> result = gossan.simulate("drilling", variables="Cu", block=[40, 40, 20], realisations=5)
        >>> (result.folder / "realisations.parquet").exists()
        True""",
    "train rocks": """
        >>> result = gossan.train_rocks(
        ...     "drilling", target="lithology", folds=2, name="rocks", store="store"
        ... )
        >>> result.summary["model"]
        'rocks/1'""",
    "train lithology": """
        >>> result = gossan.train_lithology(
        ...     "wells", target="LITH", learner="lightgbm", folds=2, name="beds", store="store"
        ... )
        >>> result.summary["model"]
        'beds/1'""",
    "train roz": """
        >>> result = gossan.train_roz(
        ...     "wells", labels="core.csv", target="code", learner="lightgbm", folds=2
        ... )
        >>> result.summary["model"]
        'wells-roz/1'""",
    "grid": """
        >>> result = gossan.grid("sediments.csv", elements="Au,Cu", cell=500)
        >>> (result.folder / "Cu.tif").exists()
        True""",
    "prospect": """
        >>> result = gossan.prospect(
        ...     "sediments.csv", elements="Au,Cu", method="pathfinders", cell=500, store="store"
        ... )
        >>> (result.folder / "targets.csv").exists()
        True""",
    "predict": """
        >>> fitted = gossan.pseudolog("drilling", classes=4, name="logs", store="store")
        >>> result = gossan.predict("logs", "infill", store="store")
        >>> result.summary["model"]
        'logs/1'""",
    "models compare": """
        >>> for count in (3, 5):
        ...     fitted = gossan.pseudolog("drilling", classes=count, name="logs", store="store")
        >>> gossan.compare_models(["logs/1", "logs/2"], store="store").page.name
        'report.html'""",
    "synth deposit": """
        >>> made = gossan.synth_deposit(hole_count=3)
        >>> len(gossan.read_holes(made).names)
        3""",
    "synth wells": """
        >>> made = gossan.synth_wells(well_count=2, length=20)
        >>> len(gossan.read_wells(made.folder / "logs.csv").names)
        2""",
    "synth roll-front": """
        >>> made = gossan.synth_roll_front(well_count=4, length=20)
        >>> len(gossan.read_wells(made.folder / "logs.csv").names)
        4""",
    "synth sediments": """
        >>> made = gossan.synth_sediments(sample_count=150)
        >>> len(gossan.read_survey(made.folder / "samples.csv").samples)
        150""",
}

_RETURNS = """\
Returns
-------
Result
    `folder` is the result folder, and `page` the file in it to open first. `summary` is its
    summary.json, and `findings` a frame of what was dropped, changed or doubted."""


def _described(field: FieldInfo) -> str:
    lines = [str(field.description)]
    if choices := choices_of(field.annotation):
        lines.append(f"One of {', '.join(dict.fromkeys(choices))}.")
    if not field.is_required() and not field.default_factory and field.default is not None:
        lines.append(f"Default: {field.default!r}.")
    return "\n".join(lines)


def job_docstring(name: str, settings: type[Settings]) -> str:
    parameters = "".join(
        f"\n{setting}\n{textwrap.indent(_described(field), '    ')}"
        for setting, field in sorted(
            settings.model_fields.items(), key=lambda item: not item[1].is_required()
        )
    )
    example = textwrap.dedent(EXAMPLES.get(name, ""))
    return (
        f"{inspect.getdoc(settings)}\n\nLengths are in the data's own unit.\n\n"
        f"Parameters\n----------{parameters}\n\n{_RETURNS}\n\n"
        f"Examples\n--------\n>>> import gossan{example}\n"
    )
