"""Fits Material to a dictionary: our frame around each page, and no request to another host."""

from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_theme_dir

from site_gen import layout
from site_gen.publish.options import root_of
from site_gen.render.templates import folder_loader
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


def set_defaults(config: MkDocsConfig) -> None:
    if config.theme["font"] == GOOGLE_FONTS:
        config.theme["font"] = False
    config.theme["palette"] = config.theme.get("palette") or PALETTE
    config.extra_css.insert(0, "assets/site-gen/site-gen.css")


def add_frame(env: jinja2.Environment, config: MkDocsConfig) -> None:
    """Our base.html extends Material's, and the dictionary's own templates can extend ours."""
    assert env.loader
    own: list[Path | str] = [
        root_of(config) / layout.TEMPLATES,
        *filter(None, [config.theme.custom_dir]),
        FRAME,
    ]
    prefixed = {"material": folder_loader(Path(get_theme_dir("material"))), "site-gen": folder_loader(FRAME)}
    loaders = [*(folder_loader(Path(folder)) for folder in own), env.loader, jinja2.PrefixLoader(prefixed)]
    env.loader = jinja2.ChoiceLoader(loaders)
    env.bytecode_cache = compiled_templates(config)


def compiled_templates(config: MkDocsConfig) -> jinja2.BytecodeCache:
    store = Store(root_of(config) / layout.COMPILED_TEMPLATES, edition=jinja2.__version__)
    return jinja2.MemcachedBytecodeCache(store, prefix="")
