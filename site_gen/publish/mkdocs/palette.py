"""Material's `palette` and `logo` settings: the dark-mode switch, and what PDFs and embed pages take."""

import re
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
    False: {"icon": "material/weather-night", "name": "Switch to dark mode"},
    True: {"icon": "material/weather-sunny", "name": "Switch to light mode"},
}
PRIMARY = r"--md-primary-fg-color:\s*(#(?:[0-9a-fA-F]{3}){1,2})\b"


def palettes(config: MkDocsConfig) -> list[dict[str, Any]]:
    """Return the dictionary's palettes, completed so that a reader can switch between light and dark."""
    given = config.theme.get("palette") or {}
    listed = [NO_COLORS | each for each in ([given] if isinstance(given, dict) else given)]
    if len(listed) == 1:
        only = listed[0]
        if "scheme" in only:  # The site opens in the scheme that it names.
            listed.append(
                only | {"scheme": "default" if only["scheme"] == "slate" else "slate", "toggle": None}
            )
        else:
            modes = {"light": "default", "dark": "slate"}
            listed = [only | {"media": f"(prefers-color-scheme: {m})", "scheme": s} for m, s in modes.items()]
    return [
        each | {"toggle": each.get("toggle") or TOGGLES[each.get("scheme") == "slate"]} for each in listed
    ]


def color_scheme(config: MkDocsConfig) -> str | None:
    """Return the scheme in which the site opens, or None if it follows the reader's system."""
    first = palettes(config)[0]
    return None if "media" in first else first.get("scheme")


def primary_color(config: MkDocsConfig) -> str | None:
    """Return the primary colour of the light palette as `#rrggbb` or `#rgb`, if the dictionary has one."""
    light = min(palettes(config), key=lambda each: each.get("scheme") == "slate")
    name = str(light["primary"]).replace(" ", "-")
    if name in ("custom", "none"):
        sheets, pattern = [Path(config.docs_dir, path) for path in config.extra_css], PRIMARY
    else:
        sheets = list(MATERIAL.glob("assets/stylesheets/palette*.css"))
        pattern = rf"primary={re.escape(name)}\]\{{{PRIMARY}"
    css = "".join(sheet.read_text("utf-8", "replace") for sheet in sheets if sheet.is_file())
    found = re.search(pattern, css)
    return found[1] if found and name not in COLORLESS else None


def logo(config: MkDocsConfig, place: Place) -> Logo | None:
    """Return the theme's logo, unless it has none or the logo is on another host."""
    icon = (config.theme.get("icon") or {}).get("logo")
    path = config.theme.get("logo") or (icon and f".icons/{icon}.svg")
    files = (Path(folder, path.lstrip("/")) for folder in (config.docs_dir, *config.theme.dirs) if path)
    return next((Logo(file.name, file.read_bytes(), place) for file in files if file.is_file()), None)
