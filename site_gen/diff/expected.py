"""The site that a reader of the report expects: the old one, with the new entries and demos."""

from dataclasses import replace

from site_gen.read.model import Dictionary
from site_gen.read.prose.references import reference_problems
from site_gen.render.outline import link_problems
from site_gen.render.site import Site
from site_gen.run.runner import Runs


def expected_site(old_site: Site, new_site: Site, new_runs: Runs) -> Site | None:
    """Return the old site with the new entries and demos, or None if that mixture does not build.

    Someone who has read the diff's sections on entries and demos would expect the new site to be this one.
    """
    old_main_language, new_main_language = old_site.original, new_site.original
    dictionary = _expected_dictionary(old_main_language.dictionary, new_main_language.dictionary)
    old_settings = old_main_language.settings

    # The new entries may refer to something that the old site lacks.
    languages = [dictionary, *dictionary.translations.values()]
    if any(_has_broken_references(language, demo_names=set(dictionary.demos)) for language in languages):
        return None
    if any(link_problems(dictionary, old_settings)):
        return None
    site = Site(dictionary, old_settings, new_runs)
    if any(site.problems()):
        return None
    return site


def _expected_dictionary(old: Dictionary, new: Dictionary) -> Dictionary:
    """Return the old dictionary with the new entries and demos, in its main language and each translation."""
    main_language = _revert_all_but_entries_and_demos(old, new)
    translations = {}
    for language_code, new_translation in new.translations.items():
        old_translation = old.translations.get(language_code, old)  # A new language starts from the main one.
        translation = _revert_all_but_entries_and_demos(old_translation, new_translation)
        translations[language_code] = replace(translation, original=main_language)
    return replace(main_language, translations=translations)


def _has_broken_references(language: Dictionary, demo_names: set[str]) -> bool:
    """Return whether the texts that are written in one language refer to something that does not exist."""
    without_untranslated_entries = replace(language, entries=language.own_entries)
    return any(reference_problems(without_untranslated_entries, demo_names))


def _revert_all_but_entries_and_demos(old: Dictionary, new: Dictionary) -> Dictionary:
    """Return the new dictionary, with the old version of each part that the report has no section for."""
    # The new bibliography is kept if it only adds works, since the new entries may cite them.
    has_all_old_works = all(new.works.get(key) == work for key, work in old.works.items())
    works = new.works if has_all_old_works else old.works
    # A changed figure gets its old content back. An added figure stays, since the new entries may show it.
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
