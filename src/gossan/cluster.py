"""Pieces of work on a Dask cluster, whose workers must have this version of Gossan."""

import hashlib
import io
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import cloudpickle
from threadpoolctl import threadpool_limits

from gossan import parallel
from gossan.errors import ClusterError
from gossan.progress import track

PATIENCE = 30
"""The seconds to wait for a scheduler, and for its first worker."""


def _source_checksum() -> str:
    package, checksum = Path(__file__).parent, hashlib.sha256()
    sources = [*package.rglob("*.py"), *package.rglob("*.toml")]
    for path in sorted(sources, key=Path.as_posix):
        # A checkout on Windows has the same code with other line ends.
        checksum.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return checksum.hexdigest()[:12]


BUILD = _source_checksum()
"""Tells apart two Gossans of one version number. It is taken at import, so that it describes the
code that this process runs even after an upgrade on disk."""


@contextmanager
def on_cluster(scheduler: str) -> Iterator[None]:
    """Send folds, ensemble members and chunks of blocks to the Dask scheduler at this address.

    Results are the same as without.

    Parameters
    ----------
    scheduler
        Its address, such as "tcp://scheduler:8786". Every worker must have this very Gossan.

    Returns
    -------
    A context manager. The jobs and fits inside its block use the cluster.

    Examples
    --------
    >>> import gossan
    >>> from distributed import LocalCluster
    >>> local = LocalCluster(n_workers=1, processes=False, protocol="tcp", dashboard_address=None)
    >>> with local, gossan.on_cluster(local.scheduler_address):
    ...     result = gossan.composite("drilling", length=10, out="composites")
    >>> result.folder.name
    'composites'
    """
    import distributed

    try:
        client = distributed.Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, PATIENCE)
        except TimeoutError:
            raise ClusterError(f"The Dask scheduler at {scheduler} has no workers.") from None
        for worker, found in client.run(_identifier(), on_error="ignore").items():
            _refuse_another_gossan(f"The Dask worker at {worker}", found)
        with parallel.using_cluster(partial(_map_on_cluster, client)):
            yield


def _identifier() -> Callable[[], str]:
    """A function that names the Gossan of the process that calls it.

    As a local function it is sent whole and not by name, so it runs on a worker with any Gossan.
    """

    def identify() -> str:
        try:
            import gossan.cluster
        except ImportError:
            return "no Gossan that it can import"
        return f"Gossan {gossan.__version__} (build {getattr(gossan.cluster, 'BUILD', 'unknown')})"

    return identify


def _refuse_another_gossan(worker: str, found: str) -> None:
    if found != (here := _identifier()()):
        raise ClusterError(
            f"{worker} has {found}, but this is {here}. Install the same on every worker, and "
            "restart them."
        )


def _map_on_cluster(
    client: Any, name: str, work: Callable[[Any], Any], pieces: Sequence[Any]
) -> list[Any]:
    """The work, with all that it refers to, is a task's result and not scattered data, so that the
    scheduler can give it out again if a worker dies."""
    import distributed

    identify = _identifier()
    here = identify()

    def run_if_alike(packed_work: bytes, piece: bytes) -> tuple[str, bytes]:
        """A worker may join, or be restarted with another Gossan, while the job runs."""
        found = identify()
        if found != here:
            return found, b""
        return found, resolve_name("gossan.cluster:_run")(packed_work, piece)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = client.submit(bytes, _packed(work), pure=False)
        tasks = [
            client.submit(run_if_alike, shared, _packed(piece_of_work), pure=False)
            for piece_of_work in pieces
        ]
    results = []
    try:
        for task in track(name, tasks):
            found, result = task.result()
            _refuse_another_gossan("A Dask worker", found)
            results.append(pickle.loads(result))
    except distributed.KilledWorker:
        raise ClusterError(f"{name}: workers kept dying, perhaps for want of memory.") from None
    except CancelledError, distributed.comm.CommClosedError:
        raise ClusterError(f"{name}: the Dask scheduler was lost.") from None
    return results


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        # Sent whole, a compiled loop would be compiled again. By name, it comes from the cache.
        if type(thing).__module__.startswith("numba.") and hasattr(thing, "py_func"):
            return resolve_name, (f"{thing.py_func.__module__}:{thing.py_func.__name__}",)
        return super().reducer_override(thing)


def _packed(thing: object) -> bytes:
    _Pickler(packed := io.BytesIO()).dump(thing)
    return packed.getvalue()


@lru_cache(1)
def _unpacked(work: bytes) -> Callable[[Any], Any]:
    unpacked: Callable[[Any], Any] = pickle.loads(work)
    # For good: the cluster's own threads are the parallelism.
    threadpool_limits(1)
    return unpacked


def _run(work: bytes, piece: bytes) -> bytes:
    with parallel.as_a_worker():
        return _packed(_unpacked(work)(pickle.loads(piece)))
