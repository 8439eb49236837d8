"""The report's section on how pseudo-logs agree with the logged rock."""

import pandas as pd

from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.models.validation import class_scores
from gossan.views.mosaic import class_figures
from gossan.views.report.page import Figure, Section, Table, readable_headers

_SCORES = {
    "agreement": "Length matched (%)",
    "commonest_rock": "By the commonest rock alone (%)",
    "macro_f1": "Macro F1 (%)",
    "mutual_information": "Normalised mutual information (%)",
}


def agreement_sections(logs: PseudoLogs) -> list[Section]:
    if not logs.held_out:
        return []
    if logs.model.guided:
        guide = (
            f"Each hole is scored as predicted by a model that never saw its {logs.logged_column}."
        )
    else:
        guide = (
            f"The classes were found without looking at {logs.logged_column}. To score them, each "
            "class is read as the rock that it mostly is in other holes (five folds)."
        )
    scores = pd.DataFrame(logs.class_scores).T.filter(_SCORES).rename(columns=_SCORES)
    blocks: list[str | Table | Figure] = [
        f"{guide} Chemistry and the eye see different things, so a mismatch is a reason to look at "
        "the core.",
        Table((100 * scores).round(1).reset_index(names="Scale")),
        "Each row of the figure is a class, and shows how its length was logged.",
        class_figures.against_logged(logs.held_out[0], logs.mosaic.classes),
    ]
    if logs.model.guided:
        by_rock = class_scores(logs.held_out[0]).drop(columns="specificity")
        by_rock = by_rock.rename(columns={"weight": "length"}).reset_index(names="rock")
        blocks.append(Table(readable_headers(by_rock)))
    if hits := logs.contact_scores:
        blocks.append(
            "Taking as many of each hole's strongest boundaries as it has logged contacts, "
            f"{hits['contact_hit_rate']:.0%} fall on the very sample edge of a contact. Edges "
            f"picked at random would score {hits['chance_hit_rate']:.0%}."
        )
    return [Section("Agreement with logged rock", blocks)]
