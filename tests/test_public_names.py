"""Every public name has a docstring whose example runs, in the manual's project."""

import doctest
import inspect
from importlib import import_module

import pytest

import gossan
from gossan.workflows.jobs import JOBS


@pytest.mark.parametrize("name", sorted(set(gossan.__all__) - {"__version__"}))
def test_its_example_runs(name, in_project):
    thing = getattr(gossan, name)
    text = inspect.getdoc(thing)
    is_error = isinstance(thing, type) and issubclass(thing, Exception)
    assert is_error or "Parameters\n---" in text or "Attributes\n---" in text

    assert is_error or inspect.signature(thing)

    examples = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    assert any(example.want for example in examples.examples)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    report = []
    assert not runner.run(examples, out=report.append).failed, "".join(report)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_jobs_module_takes_its_settings(job):
    run = import_module(f"gossan.workflows.{job.module}").run
    assert inspect.signature(run).parameters["settings"].annotation is job.settings
