"""The data of a pseudo-log job's strip log, as `StripBuilder` packed it."""

from pathlib import Path

STRIPS = "strips.json"


def strip_logs_json(result: Path) -> bytes:
    if (result / STRIPS).exists():
        return (result / STRIPS).read_bytes()
    # A result of Gossan 0.1.0 has its curves and logged rock nowhere but in its report.
    _, _, strips = (result / "report.html").read_bytes().partition(b'<div class="strips">')
    _, _, script = strips.partition(b'<script type="application/json">')
    return script.partition(b"</script>")[0]
