"""The sheets in the report, one at a time, with a button for each."""

from collections.abc import Mapping
from urllib.parse import quote

from markupsafe import Markup

from gossan.views.embedding import render

MOST_CHARACTERS = 1_500_000
"""The most that the sheets may add to the report."""


def gallery(svgs: Mapping[str, str]) -> tuple[Markup, list[str]]:
    """A block of the report that holds these sheets, by name; and those that had no room."""
    sources, room = {}, MOST_CHARACTERS
    for name, svg in svgs.items():
        # Escaping only what an address or an attribute forbids is a quarter smaller than base64.
        source = quote(svg.replace('"', "'"), safe=" '=:/<>,()")
        if len(source) <= room:
            sources[name] = Markup(f"data:image/svg+xml,{source}")
            room -= len(source)
    left_out = [name for name in svgs if name not in sources]
    # The sections at either end usually miss the ore.
    opening = sum(name.startswith("Section") for name in sources) // 2
    return Markup(render("sections/gallery.html", sources=sources, opening=opening)), left_out
