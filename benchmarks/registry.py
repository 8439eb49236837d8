"""What the registry adds to a command, and how long a long listing takes."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import gossan
from benchmarks.measuring import best_time

# In a new process, so that importing MLflow is counted.
TIMED_JOB = """
import json, sys, time, gossan
from gossan.progress import reporting_to
marks = []
with reporting_to(lambda name, *_: "Registering" in name and marks.append(time.perf_counter())):
    gossan.pseudolog(sys.argv[1], name="m", store=sys.argv[2], out=sys.argv[3])
print(marks[1] - marks[0])
"""


def main():
    with tempfile.TemporaryDirectory() as folder:
        holes, store, out = (str(Path(folder, name)) for name in ("holes", "store", "out"))
        gossan.synth_deposit(out=holes)
        job = [sys.executable, "-c", TIMED_JOB, holes, store, out]
        first, *later = (json.loads(subprocess.check_output(job)) for _ in range(4))
        print(f"Registering: {min(later):.2f} s, or {first:.2f} s in a new store")

        registry = gossan.Registry(store)
        from mlflow import MlflowClient  # After Gossan has turned its telemetry off.

        client = MlflowClient(registry.tracking_uri, registry.tracking_uri)
        like = client.get_model_version("m", "1")
        for number in range(1000 - 4):
            tags = like.tags | {"gossan.fit": str(number)}
            client.create_model_version(
                "m", like.source, like.run_id, tags, description=like.description
            )
        seconds, listed = best_time(registry.list)
        command = [sys.executable, "-m", "gossan", "models", "list", "--store", store]
        whole = best_time(lambda: subprocess.check_output(command), 3)[0]
        print(f"Listing {len(listed):,} versions: {seconds:.2f} s; the whole command {whole:.2f} s")


if __name__ == "__main__":
    main()
