"""Finds the settings of the theme that Material would ignore, or show as a broken picture."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig

from site_gen.problems import Place, Problem, suggestion
from site_gen.publish.mkdocs import palette


def theme_warnings(config: MkDocsConfig, place_of: Callable[[str], Place]) -> Iterator[Problem]:
    """Yield a warning for each unknown colour and each missing picture. `place_of` finds a setting's line."""
    for role in ("primary", "accent"):
        colors = [one_palette[role] for one_palette in palette.palettes(config)]
        messages = dict.fromkeys(_color_warning(role, color) for color in colors)
        for message in filter(None, messages):
            yield Problem(place_of(role), message)
    for setting in ("logo", "favicon"):
        path = str(config.theme.get(setting) or "")
        is_elsewhere = path.startswith("/") or bool(urlsplit(path).scheme)
        if path and not is_elsewhere and not palette.theme_file(config, urlsplit(path).path):
            message = f"there is no {setting} {path}; put the file in docs/, and write its path from there"
            yield Problem(place_of(setting), message)


def _color_warning(role: str, color: object) -> str | None:
    """Return what is wrong with the `primary` or `accent` colour, or None."""
    if color is None:
        return f"'{role}' has no value; put a hex colour in quotes, since # starts a comment"
    name = str(color).replace(" ", "-")
    if name in ("none", "custom") or palette.hex_color(color):
        return None
    known = palette.color_names(role)
    if name in known:
        return None
    fix = suggestion(name, known, f'write a hex colour such as "#8c1d40", or one of {", ".join(known)}')
    return f"Material has no {role} colour '{color}'{fix}"
