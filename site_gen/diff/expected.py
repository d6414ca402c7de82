"""The site that a reader of the report expects: the old one, with the new entries and demos."""

from dataclasses import replace

from site_gen.read.model import Dictionary
from site_gen.read.prose.references import reference_problems
from site_gen.render.outline import link_problems
from site_gen.render.site import Site
from site_gen.run.runner import Runs


def expected_site(before: Site, after: Site, runs: Runs) -> Site | None:
    """Return the site as it would be if only its entries and demos had changed, or None if it does not build.

    It is made from the new dictionary and its `runs`, with all other parts reverted to their old versions.
    """
    old, new = before.original.dictionary, after.original.dictionary
    original = _revert_unreported_parts(old, new)
    translations = {}
    for language_code, new_translation in new.translations.items():
        old_translation = old.translations.get(language_code, old)  # A new language starts from the original.
        translation = _revert_unreported_parts(old_translation, new_translation)
        translations[language_code] = replace(translation, original=original)
    dictionary = replace(original, translations=translations)

    # The new entries may refer to something that was reverted, and is now missing.
    languages = [original, *translations.values()]
    if any(_has_broken_references(language, demo_names=set(new.demos)) for language in languages):
        return None
    settings = before.original.settings
    if any(link_problems(dictionary, settings)):
        return None
    site = Site(dictionary, settings, runs)
    if any(site.problems()):
        return None
    return site


def _has_broken_references(language: Dictionary, demo_names: set[str]) -> bool:
    """Return whether the texts that are written in one language refer to something that does not exist."""
    without_untranslated_entries = replace(language, entries=language.own_entries)
    return any(reference_problems(without_untranslated_entries, demo_names))


def _revert_unreported_parts(old: Dictionary, new: Dictionary) -> Dictionary:
    """Return the new dictionary, with the old version of each part that the report has no section for."""
    # Added figures are kept, since the new entries may use them. So are added works, unless an old work has
    # changed too.
    were_works_only_added = all(new.works.get(key) == work for key, work in old.works.items())
    works = new.works if were_works_only_added else old.works
    figures = {path: old.figures.get(path, new_content) for path, new_content in new.figures.items()}
    return replace(
        new,
        root=old.root,  # The templates, the theme and the hooks are read from here.
        paths=old.paths,
        works=works,
        typesetter=old.typesetter,
        macros=old.macros,
        figures=figures,
        symbols=old.symbols,
        credit=old.credit,
    )
