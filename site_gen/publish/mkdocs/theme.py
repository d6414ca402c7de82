"""Adapts Material to a dictionary: our frame around each page, and no request to another host."""

import re
from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig

from site_gen import addresses, layout
from site_gen.publish.mkdocs.options import config_text, root_of
from site_gen.publish.mkdocs.palette import MATERIAL_TEMPLATES, hex_color_rules, palettes
from site_gen.publish.mkdocs.plan import ThemePlan
from site_gen.render.language_links import LanguageLinks
from site_gen.render.site import Site
from site_gen.render.templating import FolderLoader, compiled_templates

OUR_TEMPLATES = Path(__file__).parent.parent / "frame"
THEME_LANGUAGES = MATERIAL_TEMPLATES / "partials/languages"
GOOGLE_FONTS = {"text": "Roboto", "code": "Roboto Mono"}  # Material asks Google for these by default.
STYLE_SHEETS = ("site-gen", "math", "runs", "search")
MATERIAL_SEARCH_FOLDERS = ("assets/javascripts/lunr/", "assets/javascripts/workers/")
FONT_SETTING = re.compile(r"(?m)^[^#\n]*\bfont:")  # A line such as `  font:`, unless that is in a comment.


def adapt(config: MkDocsConfig) -> None:
    """Change the configuration to use our templates and style sheets, and Google's fonts only if asked."""
    # Google's fonts are Material's default, so only the text of mkdocs.yml shows whether they were asked for.
    authors_chose_font = FONT_SETTING.search(config_text(root_of(config)))
    if config.theme["font"] == GOOGLE_FONTS and not authors_chose_font:
        config.theme["font"] = False
    config.theme["palette"] = palettes(config)

    # Our style sheets go first, so that the dictionary's own can override them.
    our_style_sheets = [f"{addresses.ASSETS}/{name}.css" for name in STYLE_SHEETS]
    config.extra_css[:0] = our_style_sheets

    _use_our_templates(config)


def _use_our_templates(config: MkDocsConfig) -> None:
    """Wrap the theme's method `get_env`, so that each Jinja environment that it makes has our templates.

    The plugin event `on_env` would come too late, since MkDocs uses an environment before that event.
    """
    make_plain_environment = config.theme.get_env

    def make_our_environment() -> jinja2.Environment:
        """Return a new environment of the theme, with our templates added."""
        return _with_our_templates(make_plain_environment(), config)

    # The method is replaced through `vars`, since mypy refuses `config.theme.get_env = ...`.
    vars(config.theme)["get_env"] = make_our_environment


def template_variables(site: Site, plan: ThemePlan, address: str, links: LanguageLinks) -> dict[str, object]:
    """Return the variables that the theme's templates get beside MkDocs's own, for the page at `address`."""
    context = site.context_of(address)
    language = context.language
    template_globals = context.templates.environment.globals
    return {
        "site_gen_settings": context.settings,
        "site_gen_language": language,
        "site_gen_theme_language": _theme_language(language.tag),
        "site_gen_menu": plan.menus[language.folder],
        "site_gen_homes": _translated_home_urls(site),
        "site_gen_word": language.catalog.gettext,  # The header translates its links' titles with this.
        "site_gen_has_feed": plan.has_feed[language.folder],
        "site_gen_alternates": links.alternates,
        "site_gen_switcher": links.switcher,
        "site_gen_search_form": context.templates.macros("parts/search.html").search_form,
        "gettext": template_globals["gettext"],
        "ngettext": template_globals["ngettext"],
    }


def _translated_home_urls(site: Site) -> list[str]:
    """Return both spellings of the URL of each translation's home page, such as `de/` and `de/index.html`."""
    urls = []
    for folder in site.contexts:
        is_translation = folder != ""
        if is_translation:
            urls += [folder, folder + addresses.HOME]
    return urls


def _theme_language(tag: str) -> str:
    """Return the closest language that Material has words for. `de-AT` gives `de`."""
    without_region, _, _region = tag.partition("-")
    for code in (tag, without_region):
        if (THEME_LANGUAGES / f"{code}.html").exists():
            return code
    return "en"


def _with_our_templates(env: jinja2.Environment, config: MkDocsConfig) -> jinja2.Environment:
    """Return the Jinja environment with our template loader, bytecode cache and colours."""
    env.loader = _ThemeLoader(config)
    env.globals["site_gen_color_rules"] = hex_color_rules(config)
    env.bytecode_cache = compiled_templates(environment_name="frame")
    return env


class _ThemeLoader(jinja2.ChoiceLoader):
    """A loader that tries the dictionary's templates, then ours, then the theme's.

    Our base.html extends Material's, and the dictionary's own templates can extend ours.
    """

    def __init__(self, config: MkDocsConfig) -> None:
        self.theme_folders = [Path(folder) for folder in config.theme.dirs]
        folders = [*own_template_folders(config), OUR_TEMPLATES, *self.theme_folders]
        folder_loaders = [FolderLoader(folder) for folder in folders]
        # With a prefix, as in `material/base.html`, a template can extend the one that it overrides.
        loader_by_prefix = {
            "material": FolderLoader(MATERIAL_TEMPLATES),
            "site-gen": FolderLoader(OUR_TEMPLATES),
        }
        super().__init__([*folder_loaders, jinja2.PrefixLoader(loader_by_prefix)])

    def list_templates(self) -> list[str]:
        """Return the theme's files, except Material's search and source maps.

        MkDocs copies the assets in this list into the site.
        """
        paths: set[str] = set()
        for folder in self.theme_folders:
            # `paths_under` skips hidden folders, which saves listing Material's 14,000 icons.
            paths.update(layout.paths_under(folder))
        paths_without_search = [path for path in paths if not path.startswith(MATERIAL_SEARCH_FOLDERS)]
        return sorted(path for path in paths_without_search if not _is_source_map(path))


def _is_source_map(name: str) -> bool:
    """Return whether a file is one of Material's own source maps, which are large and serve no reader."""
    return name.endswith(".map") and (MATERIAL_TEMPLATES / name).exists()


def own_template_folders(config: MkDocsConfig) -> list[Path]:
    """Return the folders with the dictionary's own templates."""
    folders = [root_of(config) / layout.TEMPLATES]
    if config.theme.custom_dir:
        folders.append(Path(config.theme.custom_dir))
    return folders
