"""Logged contacts hit by each hole's strongest boundaries, beside ruptures (development data)."""

import numpy as np
import pandas as pd
import ruptures

import gossan
from benchmarks.measuring import REAL_DATA
from gossan.models.mosaic.agreement import contact_hits, logged_contacts


def hit_rates(holes):
    samples, rates = holes.desurvey(), {}
    for method in ("paper", "refined"):
        model = gossan.DataMosaic(method=method).fit(samples)
        ordered, signals = model.signals(samples)
        contacts = logged_contacts(ordered.sampled_runs, holes.logged_rock())
        scores = contact_hits(model.boundaries_, contacts)
        rates |= {"chance": scores["chance_hit_rate"], method: scores["contact_hit_rate"]}
    guided = gossan.DataMosaic(guided=True).fit(samples, holes.rock)
    rates["guided, unseen holes"] = contact_hits(guided.boundaries_, contacts)["contact_hit_rate"]
    logs = pd.DataFrame(np.log(signals.values))
    logs = ((logs - logs.mean()) / logs.std()).fillna(0).to_numpy()
    for name, features in (("log-ratios", signals.features), ("logs", logs)):
        for size in (2, 1):
            found = pd.concat(
                _ruptures(hole, features, size) for _, hole in contacts.groupby("hole")
            )
            rates[f"ruptures, {name}, min_size={size}"] = contact_hits(found, contacts)[
                "contact_hit_rate"
            ]
    return rates


def _ruptures(hole, features, size):
    search = ruptures.KernelCPD("linear", min_size=size).fit(features[hole.index])
    edges = search.predict(n_bkps=int(hole["contact"].sum()))[:-1]
    return hole.iloc[edges].rename(columns={"from": "depth"}).assign(strength=1.0)


def main():
    sources = {name: REAL_DATA / "holes" / name for name in ("iron_skarn", "phosphate")}
    sources = {name: path for name, path in sources.items() if path.exists()}
    sources["made-up intrusion"] = gossan.layered_intrusion().tables
    rates = {name: hit_rates(gossan.read_holes(source)) for name, source in sources.items()}
    print((100 * pd.DataFrame(rates)).round(1).to_string())


if __name__ == "__main__":
    main()
