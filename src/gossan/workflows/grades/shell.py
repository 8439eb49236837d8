"""The shell that is tried when no domains are given, and what is said of it."""

from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.models.grades.compositing import Compositor
from gossan.models.grades.domaining import Domaining, without_domains
from gossan.models.grades.sharp_contacts import part_at
from gossan.models.grades.shell import ShellTrial, graded_core, shell_domains, try_shell
from gossan.spatial.holes.database import Holes
from gossan.workflows.outcome import Outcome, note


def shell_if_called_for(
    holes: Holes,
    variable: str,
    compositor: Compositor,
    topography: Floats | None,
    given_cutoff: float | None,
) -> tuple[Domaining, float | None, Outcome]:
    """The domains, the cut-off of any shell, and the reason."""
    if given_cutoff:
        parting = part_at(graded_core(holes, compositor, variable), given_cutoff)
        if parting is None:
            raise SettingsError(
                f"Too few holes pass through {given_cutoff:,g} {variable} for a --shell."
            )
        described = note(f"A shell was built at {given_cutoff:,g} {variable}, as asked.")
    else:
        trial = try_shell(holes, compositor, variable)
        described = note(_reason(trial, variable)) + Outcome(summary={"shell": _summary(trial)})
        parting = trial.parting
        if parting is None or trial.verdict != "better":
            return without_domains(), None, described

    domaining = shell_domains(holes, compositor, variable, parting, topography)
    if domaining.edges:
        described += note(
            "Samples run across the shell's contacts, so the wall rock in them was taken back out. "
            f"That thins the shell and raises its grade, and changes no metal of {variable}."
        )
    return domaining, parting.cutoff, described


def _summary(trial: ShellTrial) -> dict[str, object]:
    summary: dict[str, object] = {"built": trial.verdict == "better", "verdict": trial.verdict}
    if trial.parting:
        summary |= {"cutoff": trial.parting.cutoff, "sharpness": trial.parting.sharpness}
    if trial.with_shell and trial.without:
        summary |= {"with": trial.with_shell._asdict(), "without": trial.without._asdict()}
    return summary


def _reason(trial: ShellTrial, variable: str) -> str:
    shell, plain = trial.with_shell, trial.without
    if trial.parting is None:
        return f"No shell was built: {variable} does not part into ore and waste."
    if trial.verdict == "gradual":
        return f"No shell was built: {variable} fades gradually from ore to waste."
    sharp = f"{variable} has sharp contacts at about {trial.parting.cutoff:,g}"
    if shell is None or plain is None:
        return f"No shell was built: {sharp}, but too few holes cut the ore to test one."
    scores = (
        f"On unseen holes, the ore's overlap is {shell.overlap:.2f} with a shell and "
        f"{plain.overlap:.2f} without, and the mean error {shell.mean_error:,.3g} and "
        f"{plain.mean_error:,.3g}."
    )
    if trial.verdict == "better":
        return f"{sharp}, so a shell was built, and each side of it was estimated apart. {scores}"
    return f"No shell was built: {sharp}, but a shell does not predict clearly better. {scores}"
