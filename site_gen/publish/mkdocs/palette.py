"""Material's `palette` and `logo` settings: the dark-mode switch, and what PDFs and embed pages take."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import material
from mkdocs.config.defaults import MkDocsConfig

from site_gen.problems import Place
from site_gen.render.model import Logo

# The fork MaterialX installs the same package.
MATERIAL_TEMPLATES = Path(material.__file__).parent / "templates"
# Material has no colour called "none", so those of site-gen.css apply.
UNSET_COLORS = {"primary": "none", "accent": "none"}
NEUTRAL_COLORS = ("white", "black", "grey", "blue-grey")
LIGHT_SCHEME, DARK_SCHEME = "default", "slate"  # These are Material's names.
TOGGLE_BY_SCHEME = {
    LIGHT_SCHEME: {"icon": "material/weather-night", "name": "Switch to dark mode"},
    DARK_SCHEME: {"icon": "material/weather-sunny", "name": "Switch to light mode"},
}
# A colour such as `#8c1d40` or `#c14`. Further digits, as in `#8c1d4080`, are its opacity.
HEX_COLOR = re.compile(r"(?P<rrggbb>#[0-9a-f]{6})(?:[0-9a-f]{2})?|(?P<rgb>#[0-9a-f]{3})[0-9a-f]?", re.I)
# For example, `--md-primary-fg-color: #009485`.
PRIMARY_COLOR_DECLARATION = r"--md-primary-fg-color:\s*(?P<color>#(?:[0-9a-fA-F]{3}){1,2})\b"


def palettes(config: MkDocsConfig) -> list[dict[str, Any]]:
    """Return the dictionary's palettes, completed so that a reader can switch between light and dark."""
    setting = config.theme.get("palette") or {}
    if isinstance(setting, dict):  # Material takes one palette or a list of them.
        setting = [setting]
    all_palettes = [UNSET_COLORS | palette for palette in setting]
    if len(all_palettes) == 1:
        all_palettes = _light_and_dark(all_palettes[0])

    for palette in all_palettes:
        if not palette.get("toggle"):
            scheme = DARK_SCHEME if _is_dark(palette) else LIGHT_SCHEME
            palette["toggle"] = TOGGLE_BY_SCHEME[scheme]
    return all_palettes


def _light_and_dark(palette: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a light and a dark version of a palette.

    If the palette names a scheme, that version comes first, so that the site opens in it. Otherwise a media
    query lets the reader's system choose.
    """
    if "scheme" in palette:
        other_scheme = LIGHT_SCHEME if _is_dark(palette) else DARK_SCHEME
        # The palette's toggle button fits only its own scheme, so the other version does not inherit it.
        other_version = palette | {"scheme": other_scheme, "toggle": None}
        return [palette, other_version]
    return [
        palette | {"media": "(prefers-color-scheme: light)", "scheme": LIGHT_SCHEME},
        palette | {"media": "(prefers-color-scheme: dark)", "scheme": DARK_SCHEME},
    ]


def _is_dark(palette: dict[str, Any]) -> bool:
    return palette.get("scheme") == DARK_SCHEME


def hex_color(color: object) -> str | None:
    """Return a hex colour as `#rrggbb` or `#rgb`, or None if the value is no hex colour.

    Any digits for opacity are dropped, since a translucent colour would lower the contrast.
    """
    match = HEX_COLOR.fullmatch(str(color))
    if not match:
        return None
    return match["rrggbb"] or match["rgb"]


def hex_color_rules(config: MkDocsConfig) -> str:
    """Return the CSS that defines each hex colour of the palettes, as Material defines its named colours."""
    rules = []
    for palette in palettes(config):
        for role in ("primary", "accent"):
            color = hex_color(palette[role])
            if color:
                selector = f'[data-md-color-{role}="{palette[role]}"]'
                declaration = f"--md-{role}-fg-color:{color}"
                rules.append(selector + "{" + declaration + "}")
    unique_rules = dict.fromkeys(rules)
    return "".join(unique_rules)


@cache
def color_names(role: str) -> list[str]:
    """Return the names that Material has for a `primary` or an `accent` colour."""
    # Material has a selector for each colour, such as `[data-md-color-primary=deep-purple]`.
    names = re.findall(rf"data-md-color-{role}=([a-z-]+)\]", _palette_css())
    return sorted(set(names))


def _palette_css() -> str:
    """Return the CSS in which Material defines its named colours."""
    style_sheets = MATERIAL_TEMPLATES.glob("assets/stylesheets/palette*.css")
    return "".join(sheet.read_text("utf-8") for sheet in style_sheets)


def _extra_css(config: MkDocsConfig) -> str:
    """Return the CSS of those files of `extra_css` that are in docs/."""
    style_sheets = [Path(config.docs_dir, path) for path in config.extra_css]
    return "".join(sheet.read_text("utf-8", errors="replace") for sheet in style_sheets if sheet.is_file())


def color_scheme(config: MkDocsConfig) -> str | None:
    """Return the scheme in which the site opens, or None if it follows the reader's system."""
    first_palette = palettes(config)[0]
    follows_system = "media" in first_palette
    if follows_system:
        return None
    return first_palette.get("scheme")


def primary_color(config: MkDocsConfig) -> str | None:
    """Return the primary colour of the light palette as `#rrggbb` or `#rgb`, if the dictionary has one."""
    setting = _light_palette(config)["primary"]
    if color := hex_color(setting):
        return color

    name = str(setting).replace(" ", "-")  # Material's CSS spells "deep purple" with a hyphen.
    # A neutral colour such as black counts as none, since links in that colour would look like plain text.
    if name in NEUTRAL_COLORS:
        return None
    is_left_to_extra_css = name in ("custom", "none")
    if is_left_to_extra_css:
        declaration = re.search(PRIMARY_COLOR_DECLARATION, _extra_css(config))
    else:
        # Material's rule starts like `[data-md-color-primary=teal]{--md-primary-fg-color:#009485`.
        start_of_rule = re.escape(f"primary={name}]" + "{")
        declaration = re.search(start_of_rule + PRIMARY_COLOR_DECLARATION, _palette_css())
    return declaration["color"] if declaration else None


def _light_palette(config: MkDocsConfig) -> dict[str, Any]:
    """Return the first light palette, or the first palette if all are dark."""
    all_palettes = palettes(config)
    for palette in all_palettes:
        if not _is_dark(palette):
            return palette
    return all_palettes[0]


def logo(config: MkDocsConfig, place: Place) -> Logo | None:
    """Return the theme's logo, or None if it has none in a local file. `place` is the setting's line."""
    path = config.theme.get("logo")
    icons = config.theme.get("icon") or {}
    if not path and icons.get("logo"):  # Material also takes one of its own icons as the logo.
        path = f".icons/{icons['logo']}.svg"
    if not path:
        return None

    file = theme_file(config, path)
    if not file:
        return None
    return Logo(file.name, file.read_bytes(), place)


def theme_file(config: MkDocsConfig, path: str) -> Path | None:
    """Return the file of docs/ or of the theme that a setting such as `logo` names, if there is one."""
    for folder in (config.docs_dir, *config.theme.dirs):
        file = Path(folder, path.lstrip("/"))
        if file.is_file():
            return file
    return None
