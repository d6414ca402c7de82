"""The site that a reader of the report expects: the old one, with the new entries and demos."""

from dataclasses import replace

from site_gen.read.model import Dictionary
from site_gen.read.prose.references import dangling
from site_gen.render.outline import link_problems
from site_gen.render.site import Site
from site_gen.run.runner import Runs


def expected_site(before: Site, after: Site, runs: Runs) -> Site | None:
    """Return the old site with the new entries, demos and `runs`, or None if those need more that is new.

    Where this site has the same file as the new one, the report has given the reason for its change.
    """
    old, new = before.original.dictionary, after.original.dictionary
    settings = before.original.settings
    original = _with_other_parts_of(old, new)
    translations = {}
    for code, translation in new.translations.items():
        expected = _with_other_parts_of(old.translations.get(code, old), translation)
        translations[code] = replace(expected, original=original)
    dictionary = replace(original, translations=translations)
    for language in (original, *translations.values()):
        own_texts = replace(language, entries=language.own_entries)
        if any(dangling(own_texts, set(new.demos))):
            return None
    if any(link_problems(dictionary, settings)):
        return None
    site = Site(dictionary, settings, runs)
    return None if any(site.problems()) else site


def _with_other_parts_of(old: Dictionary, new: Dictionary) -> Dictionary:
    """Return the new dictionary of one language, with the old version of all that the report leaves out."""
    # A work or a figure that was only added shows nowhere but in the texts that now refer to it.
    keeps_all_works = all(new.works.get(key) == work for key, work in old.works.items())
    figures = {path: old.figures.get(path, content) for path, content in new.figures.items()}
    return replace(
        new,
        root=old.root,  # The templates, the theme and the hooks are read from here.
        paths=old.paths,
        works=new.works if keeps_all_works else old.works,
        typesetter=old.typesetter,
        macros=old.macros,
        figures=figures,
        symbols=old.symbols,
        credit=old.credit,
    )
