"""Every job through Python, the command line and HTTP, at its usual size and at ten times that.

Arguments may name the sizes (1, 10), the interfaces and the jobs to keep to.
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

import gossan
from benchmarks.measuring import with_peak_memory
from gossan.progress import reporting_to
from gossan.workflows.jobs import JOBS
from tests.serving import Service

SEED = 77

PLAN = {
    "check": {"holes": "holes"},
    "desurvey": {"holes": "holes"},
    "composite": {"holes": "holes", "length": 5},
    "intercepts": {"holes": "holes", "variables": "Cu", "cutoff": 1000},
    "pseudolog": {"holes": "holes", "name": "m"},
    "predict": {"model": "m", "data": "holes"},
    "geology": {"holes": "holes", "target": "lithology"},
    "variogram": {"holes": "holes", "variables": "Ni"},
    "krige": {"holes": "holes", "variables": "Ni"},
    "simulate": {"holes": "holes", "variables": "Ni"},
    "train rocks": {"holes": "holes", "target": "lithology"},
    "train lithology": {"wells": "wells", "target": "lithology"},
    "train roz": {"wells": "wells", "target": "roz"},
    "grid": {"samples": "survey/samples.csv", "elements": "Au,Cu"},
    "prospect": {
        "samples": "survey/samples.csv",
        "elements": "Au,Cu",
        "faults": "survey/faults.gpkg",
        "occurrences": "survey/occurrences.csv",
    },
}

STAGES = {
    "Reading": "reading",
    "Registering": "registry",
    "Loading": "registry",
    "Drawing": "scene",
    "Writing the report": "figures",
    "Writing": "files",
}


def in_python(name, settings):
    """Seconds by stage, and the memory in use at the end of each."""
    seconds, memory, under_way = Counter(), Counter(), []
    last = start = time.perf_counter()

    def listener(step, done, total):
        nonlocal last
        outer = under_way[0] if under_way else ""
        stage = next((s for begins, s in STAGES.items() if outer.startswith(begins)), "computing")
        stage = stage if seconds else "start-up"
        seconds[stage] += -last + (last := time.perf_counter())
        memory[stage] = max(memory[stage], psutil.Process().memory_info().rss / 1e9)
        under_way[:] = [one for one in under_way if one != step] + [step] * (done < total)

    with reporting_to(listener):
        JOBS[name](**settings)
    stages = ", ".join(f"{s} {t:.1f} s {memory[s]:.1f} GB" for s, t in seconds.items() if t > 0.05)
    return time.perf_counter() - start, stages


def on_the_command_line(name, settings):
    by_position = [str(settings[own]) for own in settings if own in ARGUMENTS]
    options = [f"--{own}={said}" for own, said in settings.items() if own not in ARGUMENTS]
    start = time.perf_counter()
    command = [sys.executable, "-m", "gossan", *name.split(), *by_position, *options]
    subprocess.run(command, capture_output=True, check=name != "check")
    return time.perf_counter() - start


ARGUMENTS = ("holes", "wells", "samples", "model", "data")


def over_http(service, name, settings):
    # The time that a person takes over a form, in which the next job's process starts.
    time.sleep(3)
    start = time.perf_counter()
    service.run(name.replace(" ", "-"), **settings)
    return time.perf_counter() - start


def located(settings, places):
    return {
        own: places[first] + said.removeprefix(first)
        if (first := str(said).partition("/")[0]) in places
        else said
        for own, said in settings.items()
    }


def main(wanted=()):
    def chosen(options):
        return [one for one in options if one in wanted] or options

    interfaces = chosen(["python", "command", "http"])
    for size in map(int, chosen(["1", "10"])):
        with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
            paths = {name: f"{folder}/{name}" for name in ("holes", "wells", "survey")}
            gossan.synth_deposit(hole_count=40 * size, seed=SEED, out=paths["holes"])
            gossan.synth_roll_front(well_count=30 * size, length=60, seed=SEED, out=paths["wells"])
            gossan.synth_sediments(sample_count=1500 * size, seed=SEED, out=paths["survey"])
            ids = {
                name: service.dataset(
                    [f for f in Path(path).glob("*.*") if f.suffix in (".csv", ".gpkg")]
                )
                for name, path in paths.items()
            }
            for name in chosen(list(PLAN)):
                own = located(PLAN[name], paths) | {"out": f"{folder}/out"}
                own |= (
                    {"store": service.store} if "store" in JOBS[name].settings.model_fields else {}
                )
                said = [f"{name}, size {size}"]
                if "command" in interfaces:
                    said.append(f"command {on_the_command_line(name, own):.1f} s")
                if "http" in interfaces:
                    said.append(f"HTTP {over_http(service, name, located(PLAN[name], ids)):.1f} s")
                if "python" in interfaces:
                    (seconds, stages), peak = with_peak_memory(in_python, name, own)
                    said.append(f"Python {seconds:.1f} s, {peak:.1f} GB ({stages})")
                print("; ".join(said), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
