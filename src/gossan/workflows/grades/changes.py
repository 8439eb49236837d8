"""gossan models compare, for block models: the files and pages of what changed."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.grades.block_changes import BlockChanges
from gossan.views.grades.changes import changes_section
from gossan.workflows.outcome import Outcome

FILES = {"By domain (CSV)": "changes_by_domain.csv", "By swath (CSV)": "changes_by_swath.csv"}


def write_changes(contests: Sequence[BlockChanges], folder: Path) -> Outcome:
    by_domain = pd.concat(pair.by_domain.assign(**_heading(pair)) for pair in contests)
    by_swath = pd.concat(pair.by_swath.assign(**_heading(pair)) for pair in contests)
    for table, file in zip((by_domain, by_swath), FILES.values(), strict=True):
        write_csv(table, folder / file)
    pairs = [
        {
            "first": pair.first,
            "second": pair.second,
            "cutoff_on": pair.inventory.metals[0].header,
            "cutoff": pair.cutoff,
            "totals": {name: row.dropna().to_dict() for name, row in pair.totals.iterrows()},
        }
        for pair in contests
    ]
    sections = [changes_section(pair, FILES) for pair in contests]
    return Outcome(summary={"comparisons": pairs}, sections=sections)


def _heading(pair: BlockChanges) -> dict[str, object]:
    return {
        "cutoff_on": pair.inventory.metals[0].header,
        "cutoff": pair.cutoff,
        "first_model": pair.first,
        "second_model": pair.second,
    }
