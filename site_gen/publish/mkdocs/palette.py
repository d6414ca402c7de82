"""Material's `palette` and `logo` settings: the dark-mode switch, and what PDFs and embed pages take."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import material
from mkdocs.config.defaults import MkDocsConfig

from site_gen.problems import Place
from site_gen.render.model import Logo

MATERIAL = Path(material.__file__).parent / "templates"  # The fork MaterialX installs the same package.
# Material has no colour called "none", so those of site-gen.css apply.
NO_COLORS = {"primary": "none", "accent": "none"}
COLORLESS = ("white", "black", "grey", "blue-grey")  # Links in these colours would look like text.
TOGGLES = {
    "default": {"icon": "material/weather-night", "name": "Switch to dark mode"},
    "slate": {"icon": "material/weather-sunny", "name": "Switch to light mode"},
}
HEX_COLOR = re.compile(r"(#[0-9a-f]{6})(?:[0-9a-f]{2})?|(#[0-9a-f]{3})[0-9a-f]?", re.I)
PRIMARY = r"--md-primary-fg-color:\s*(#(?:[0-9a-fA-F]{3}){1,2})\b"


def palettes(config: MkDocsConfig) -> list[dict[str, Any]]:
    """Return the dictionary's palettes, completed so that a reader can switch between light and dark."""
    given = config.theme.get("palette") or {}
    if isinstance(given, dict):
        given = [given]
    listed = [NO_COLORS | palette for palette in given]
    if len(listed) == 1:
        listed = _light_and_dark(listed[0])
    for palette in listed:
        if not palette.get("toggle"):
            palette["toggle"] = TOGGLES["slate" if _is_dark(palette) else "default"]
    return listed


def _light_and_dark(palette: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a palette in both schemes. The site opens in the scheme that it names, or else the system's."""
    if "scheme" in palette:
        other_scheme = "default" if _is_dark(palette) else "slate"
        return [palette, palette | {"scheme": other_scheme, "toggle": None}]
    return [
        palette | {"media": "(prefers-color-scheme: light)", "scheme": "default"},
        palette | {"media": "(prefers-color-scheme: dark)", "scheme": "slate"},
    ]


def _is_dark(palette: dict[str, Any]) -> bool:
    return palette.get("scheme") == "slate"


def hex_color(color: object) -> str | None:
    """Return a hex colour without its opacity, which would lower the contrast, or None for another value."""
    match = HEX_COLOR.fullmatch(str(color))
    if not match:
        return None
    return match[1] or match[2]


def hex_color_rules(config: MkDocsConfig) -> str:
    """Return the CSS that defines each hex colour of the palettes, as Material defines its named colours."""
    rules = []
    for palette in palettes(config):
        for role in ("primary", "accent"):
            if color := hex_color(palette[role]):
                selector = f'[data-md-color-{role}="{palette[role]}"]'
                rules.append(f"{selector}{{--md-{role}-fg-color:{color}}}")
    return "".join(dict.fromkeys(rules))


@cache
def color_names(role: str) -> list[str]:
    """Return the names that Material has for a `primary` or an `accent` colour."""
    names = re.findall(rf"data-md-color-{role}=([a-z-]+)\]", _palette_css())
    return sorted(set(names))


def _palette_css() -> str:
    return "".join(sheet.read_text("utf-8") for sheet in MATERIAL.glob("assets/stylesheets/palette*.css"))


def color_scheme(config: MkDocsConfig) -> str | None:
    """Return the scheme in which the site opens, or None if it follows the reader's system."""
    first = palettes(config)[0]
    if "media" in first:
        return None
    return first.get("scheme")


def primary_color(config: MkDocsConfig) -> str | None:
    """Return the primary colour of the light palette as `#rrggbb` or `#rgb`, if the dictionary has one."""
    name = str(_light_palette(config)["primary"]).replace(" ", "-")
    if name in COLORLESS:
        return None
    if color := hex_color(name):
        return color
    is_left_to_own_css = name in ("custom", "none")
    if is_left_to_own_css:
        sheets = [Path(config.docs_dir, path) for path in config.extra_css]
        own_css = "".join(sheet.read_text("utf-8", "replace") for sheet in sheets if sheet.is_file())
        declaration = re.search(PRIMARY, own_css)
    else:
        declaration = re.search(rf"primary={re.escape(name)}\]\{{{PRIMARY}", _palette_css())
    return declaration[1] if declaration else None


def _light_palette(config: MkDocsConfig) -> dict[str, Any]:
    """Return the first light palette, or the first palette if all are dark."""
    all_palettes = palettes(config)
    for palette in all_palettes:
        if not _is_dark(palette):
            return palette
    return all_palettes[0]


def logo(config: MkDocsConfig, place: Place) -> Logo | None:
    """Return the theme's logo, unless it has none or the logo is on another host."""
    path = config.theme.get("logo")
    icons = config.theme.get("icon") or {}
    if not path and icons.get("logo"):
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
