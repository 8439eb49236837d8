"""How well classes and boundaries agree with the rock that a geologist logged."""

import numpy as np
import pandas as pd

from gossan.spatial.intervals import Overlay, along_holes
from gossan.spatial.stretches import Stretches

FEWEST_SAMPLES = 25


def shared_lengths(
    logs: pd.DataFrame, logged: pd.DataFrame, column: str = "rock_1"
) -> pd.DataFrame:
    """hole, class, rock and the length of hole that has both."""
    overlay = Overlay.of(logs, logged)
    pieces = pd.DataFrame(
        {
            "hole": logs["hole"].array.take(overlay.target),
            "class": logs[column].array.take(overlay.target),
            "rock": logged["rock"].array.take(overlay.source),
            "length": overlay.length,
        }
    )
    return pieces.groupby(["hole", "class", "rock"], as_index=False)["length"].sum()


def class_agreement(shared: pd.DataFrame) -> dict[str, float]:
    """Scores by length, each from 0 to 1.

    `agreement` reads each class as the rock that it mostly is in the *other* holes, and
    `commonest_rock` is the baseline that calls everything the other holes' commonest rock.
    `mutual_information` is normalised by the mean of the two entropies.
    """
    table = (
        shared.pivot_table("length", "class", "rock", "sum", 0).to_numpy() / shared["length"].sum()
    )
    classes, rocks, both = (_entropy(shares) for shares in (table.sum(1), table.sum(0), table))
    scores = {"mutual_information": 2 - 2 * both / (classes + rocks) if both > 0 else 1.0}
    if shared["hole"].nunique() > 1:
        scores["agreement"] = _held_out(shared)
        scores["commonest_rock"] = _held_out(shared.assign(**{"class": ""}))
    return scores


def _entropy(shares: np.ndarray) -> float:
    return float(-np.sum(shares[shares > 0] * np.log(shares[shares > 0])))


def _held_out(shared: pd.DataFrame) -> float:
    own = shared.pivot_table("length", ["hole", "class"], "rock", "sum", 0)
    elsewhere = (own.groupby("class").transform("sum") - own).to_numpy()
    right = own.to_numpy()[np.arange(len(own)), elsewhere.argmax(axis=1)]
    return float(right[elsewhere.max(axis=1) > 1e-6].sum() / shared["length"].sum())


def logged_contacts(stretches: Stretches, logged: pd.DataFrame) -> pd.DataFrame:
    """A row per sample (hole, from, to) of the holes fit to score, and whether its top is a
    contact: those holes have 25 samples or more, and fewer contacts than a third of them."""
    samples = pd.DataFrame(
        {"hole": stretches.names[stretches.hole], "from": stretches.top, "to": stretches.bottom}
    )
    rock = pd.Series(Overlay.of(samples, logged).dominant(logged["rock"]))
    above = rock.groupby(stretches.hole).shift()
    samples["contact"] = rock.notna() & above.notna() & (rock != above)
    holes = samples.groupby("hole")["contact"]
    count, contacts = holes.transform("size"), holes.transform("sum")
    return samples[(count >= FEWEST_SAMPLES) & (contacts > 0) & (3 * contacts < count)]


def contact_hits(boundaries: pd.DataFrame, samples: pd.DataFrame) -> dict[str, float]:
    """The share of logged contacts that are hit, and the share that random edges would hit.

    Each hole offers as many of its strongest boundaries as it has contacts, and each of those goes
    to its nearest sample edge. `samples` comes from `logged_contacts`.
    """
    if samples.empty:
        return {}
    hole, names = pd.factorize(samples["hole"])
    holes = samples.groupby("hole")["contact"]
    contacts = holes.sum()
    rank = boundaries.groupby("hole")["strength"].rank(method="first", ascending=False)
    offered = boundaries[rank <= boundaries["hole"].map(contacts).astype(float)]
    middles = along_holes(hole, (samples["from"] + samples["to"]) / 2)
    edge = np.searchsorted(
        middles, along_holes(names.get_indexer(offered["hole"]), offered["depth"])
    )
    hits = np.append(samples["contact"], False)[np.unique(edge)].sum()
    return {
        "contact_hit_rate": float(hits / contacts.sum()),
        "chance_hit_rate": float((contacts**2 / (holes.size() - 1)).sum() / contacts.sum()),
    }
