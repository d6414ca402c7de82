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
        messages = [message for color in colors if (message := _color_warning(role, color))]
        for message in dict.fromkeys(messages):  # Palettes that share a colour get only one warning.
            yield Problem(place_of(role), message)

    for setting in ("logo", "favicon"):
        message = _picture_warning(setting, config)
        if message:
            yield Problem(place_of(setting), message)


def _picture_warning(setting: str, config: MkDocsConfig) -> str | None:
    """Return a warning if the setting `logo` or `favicon` names a local file that is missing, or None."""
    url = str(config.theme.get(setting) or "")
    if not url:
        return None
    if url.startswith("/"):
        return None  # A path from the server's root may lead outside this site, so it cannot be checked.
    url_parts = urlsplit(url)
    if url_parts.scheme:
        return None  # A URL such as https://example.org/logo.png names no local file.
    if palette.theme_file(config, url_parts.path):
        return None
    return f"there is no {setting} {url}; put the file in docs/, and write its path from there"


def _color_warning(role: str, color: object) -> str | None:
    """Return what is wrong with the `primary` or `accent` colour, or None."""
    if color is None:
        return f"'{role}' has no value; put a hex colour in quotes, since # starts a comment"
    name = str(color).replace(" ", "-")  # Material's CSS spells "deep purple" with a hyphen.
    is_left_to_style_sheets = name in ("none", "custom")  # Material sets no colour for these two names.
    if is_left_to_style_sheets or palette.hex_color(color):
        return None
    valid_names = palette.color_names(role)
    if name in valid_names:
        return None

    general_advice = f'write a hex colour such as "#8c1d40", or one of {", ".join(valid_names)}'
    advice = suggestion(name, valid_names, otherwise=general_advice)
    return f"Material has no {role} colour '{color}'{advice}"
