"""Adapts Material to a dictionary: our frame around each page, and no request to another host."""

import re
from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig

from site_gen import addresses, layout
from site_gen.publish.mkdocs.options import config_text, root_of
from site_gen.publish.mkdocs.palette import MATERIAL, hex_color_rules, palettes
from site_gen.publish.mkdocs.plan import ThemePlan
from site_gen.render.language_links import language_links
from site_gen.render.site import Site
from site_gen.render.templating import FolderLoader, compiled_templates

OUR_TEMPLATES = Path(__file__).parent.parent / "frame"
THEME_LANGUAGES = MATERIAL / "partials/languages"
GOOGLE_FONTS = {"text": "Roboto", "code": "Roboto Mono"}  # Material asks Google for these by default.
STYLE_SHEETS = ("site-gen", "math", "runs", "search")
MATERIAL_SEARCH = ("assets/javascripts/lunr/", "assets/javascripts/workers/")


def adapt(config: MkDocsConfig) -> None:
    """Change the configuration to use our templates and style sheets, and Google's fonts only if asked."""
    names_a_font = re.search(r"(?m)^[^#\n]*\bfont:", config_text(root_of(config)))
    if config.theme["font"] == GOOGLE_FONTS and not names_a_font:
        config.theme["font"] = False
    config.theme["palette"] = palettes(config)
    config.extra_css[:0] = [f"{addresses.ASSETS}/{name}.css" for name in STYLE_SHEETS]
    # MkDocs uses its Jinja environment before `on_env` runs, so we wrap the function that makes it.
    plain_environment = config.theme.get_env
    vars(config.theme)["get_env"] = lambda: _with_frame(plain_environment(), config)


def variables(site: Site, plan: ThemePlan, address: str, links: tuple[str, str] | None) -> dict[str, object]:
    """Return the variables that the theme's templates get beside MkDocs's own.

    `links` overrides the HTML of the alternate links and of the language switcher.
    """
    context = site.context_of(address)
    language = context.language
    alternates, switcher = links or language_links(site, address)
    translated_homes = []
    for folder in site.contexts:
        is_translation = folder != ""
        if is_translation:
            translated_homes += [folder, folder + addresses.HOME]
    template_globals = context.templates.environment.globals
    return {
        "site_gen_settings": context.settings,
        "site_gen_language": language,
        "site_gen_theme_language": _theme_language(language.tag),
        "site_gen_menu": plan.menus[language.folder],
        "site_gen_homes": translated_homes,
        "site_gen_word": language.catalog.gettext,  # A catalog can translate the titles of `nav`.
        "site_gen_has_feed": plan.has_feed[language.folder],
        "site_gen_alternates": alternates,
        "site_gen_switcher": switcher,
        "site_gen_search_form": context.templates.macros("parts/search.html").search_form,
        "gettext": template_globals["gettext"],
        "ngettext": template_globals["ngettext"],
    }


def _theme_language(tag: str) -> str:
    """Return the closest language that Material has words for."""
    for code in (tag, tag.partition("-")[0]):
        if (THEME_LANGUAGES / f"{code}.html").exists():
            return code
    return "en"


def _with_frame(env: jinja2.Environment, config: MkDocsConfig) -> jinja2.Environment:
    """Return the Jinja environment with our template loader, bytecode cache and colours."""
    env.loader = _Loader(config)
    env.globals["site_gen_color_rules"] = hex_color_rules(config)
    env.bytecode_cache = compiled_templates("frame")
    return env


class _Loader(jinja2.ChoiceLoader):
    """A loader that tries the dictionary's templates, then ours, then the theme's.

    Our base.html extends Material's, and the dictionary's own templates can extend ours.
    """

    def __init__(self, config: MkDocsConfig) -> None:
        self.theme_folders = [Path(folder) for folder in config.theme.dirs]
        folders = [*own_folders(config), OUR_TEMPLATES, *self.theme_folders]
        prefixed = {
            "material": FolderLoader(MATERIAL),
            "site-gen": FolderLoader(OUR_TEMPLATES),
        }
        super().__init__([*map(FolderLoader, folders), jinja2.PrefixLoader(prefixed)])

    def list_templates(self) -> list[str]:
        """Return the theme's files, whose assets MkDocs copies, without Material's search and source maps.

        Hidden folders are skipped, since one has 14,000 icons.
        """
        found: set[str] = set()
        for folder in self.theme_folders:
            found.update(layout.paths_under(folder))
        without_search = (name for name in found if not name.startswith(MATERIAL_SEARCH))
        return sorted(name for name in without_search if not _is_source_map(name))


def _is_source_map(name: str) -> bool:
    """Return whether this is one of Material's own source maps, which are large and serve no reader."""
    return name.endswith(".map") and (MATERIAL / name).exists()


def own_folders(config: MkDocsConfig) -> list[Path]:
    """Return the folders with the dictionary's own templates."""
    custom = [Path(config.theme.custom_dir)] if config.theme.custom_dir else []
    return [root_of(config) / layout.TEMPLATES, *custom]
