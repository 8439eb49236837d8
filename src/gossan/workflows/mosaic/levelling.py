"""What a job says of the laboratories and digestions that it levelled."""

import numpy as np
import pandas as pd

from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.models.samples import in_hole_order
from gossan.views.report.page import Section, Table
from gossan.workflows.outcome import Outcome, note, warning


def describe_levelling(logs: PseudoLogs) -> Outcome:
    laboratories = logs.model.laboratories_
    if not laboratories.headers:
        return Outcome()
    columns, (reference, *levelled) = " and ".join(laboratories.headers), laboratories.offsets
    names = laboratories.names_in(logs.samples, in_hole_order(logs.samples))
    if names is None:
        if not levelled:
            return Outcome()
        return warning(
            "levelling",
            f"The model levels assays by {columns}, which these holes lack, so all are taken to "
            f"read as {reference} does.",
        )
    described = Outcome()
    if levelled:
        table = pd.DataFrame(laboratories.offsets, laboratories.variables).T.drop(reference)
        table[laboratories.assays] = np.exp(table[laboratories.assays])
        guide = (
            f"How each reads beside {reference}, where one takes over from another down a hole: as "
            "a factor for assays, and as a difference for other measurements. Boundaries and "
            "classes come from levelled values; tables and plots show the assays as measured."
        )
        section = Section("Levelling", [guide, Table(table.reset_index(names=columns))])
        described = Outcome(sections=[section]) + note(
            f"Levelled by {columns}: {', '.join(levelled)} to {reference}. See --level."
        )
    if others := sorted(set(names.unique()) - set(laboratories.offsets)):
        described += warning(
            "levelling",
            f"In {columns}, {', '.join(others)} was not levelled: it meets {reference} in too few "
            "holes, or the steps there are too large to be a bias. A change makes no boundary "
            "unless it is that large, but classes may still differ by laboratory.",
        )
    return described
