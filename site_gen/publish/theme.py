"""Fits Material to a dictionary: our frame around each page, and no request to another host."""

from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_theme_dir

from site_gen import layout
from site_gen.publish.options import root_of
from site_gen.publish.stamp import state_of_tool
from site_gen.render.templates import FolderLoader
from site_gen.store import Store

FRAME = Path(__file__).parent / "frame"
GOOGLE_FONTS = {"text": "Roboto", "code": "Roboto Mono"}  # Material's default
MATERIAL_SEARCH = ("assets/javascripts/lunr/", "assets/javascripts/workers/")
PALETTE = [
    {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "toggle": {"icon": f"material/weather-{icon}", "name": f"Switch to {other} mode"},
    }
    for mode, scheme, icon, other in [
        ("light", "default", "night", "dark"),
        ("dark", "slate", "sunny", "light"),
    ]
]


def fit(config: MkDocsConfig) -> None:
    if config.theme["font"] == GOOGLE_FONTS:
        config.theme["font"] = False
    config.theme["palette"] = config.theme.get("palette") or PALETTE
    config.extra_css.insert(0, "assets/site-gen/site-gen.css")
    # MkDocs uses the environment before it shows it to plugins.
    plain_environment = config.theme.get_env
    vars(config.theme)["get_env"] = lambda: _with_frame(plain_environment(), config)


def _with_frame(env: jinja2.Environment, config: MkDocsConfig) -> jinja2.Environment:
    env.loader = _Loader(config)
    env.bytecode_cache = compiled_templates(config, "frame")
    return env


class _Loader(jinja2.ChoiceLoader):
    """Our base.html extends Material's, and the dictionary's own templates can extend ours."""

    def __init__(self, config: MkDocsConfig) -> None:
        self.theme_folders = [Path(folder) for folder in config.theme.dirs]
        folders = [*own_folders(config), FRAME, *self.theme_folders]
        prefixed = {
            "material": FolderLoader(Path(get_theme_dir("material"))),
            "site-gen": FolderLoader(FRAME),
        }
        super().__init__([*map(FolderLoader, folders), jinja2.PrefixLoader(prefixed)])

    def list_templates(self) -> list[str]:
        """MkDocs asks so as to copy the theme's assets. Material's 14,000 hidden icons are none."""
        found = {
            file.relative_to(folder) for folder in self.theme_folders for file in layout.files_under(folder)
        }
        return sorted(name for name in map(str, found) if not name.startswith(MATERIAL_SEARCH))


def own_folders(config: MkDocsConfig) -> list[Path]:
    """Those with the dictionary's own templates."""
    custom = [Path(config.theme.custom_dir)] if config.theme.custom_dir else []
    return [root_of(config) / layout.TEMPLATES, *custom]


def compiled_templates(config: MkDocsConfig, environment: str) -> jinja2.BytecodeCache:
    """Jinja's own key leaves out an environment's settings, such as whether it escapes."""
    store = Store(root_of(config) / layout.COMPILED_TEMPLATES, edition=state_of_tool())
    return jinja2.MemcachedBytecodeCache(store, prefix=f"{environment}/")
