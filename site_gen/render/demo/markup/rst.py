"""reStructuredText as HTML, by docutils. Sphinx's roles and directives get stand-ins."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import cache
from html import escape
from typing import Any, ClassVar

from docutils import core, frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, roles
from docutils.parsers.rst.languages import en as english_names
from docutils.readers.standalone import Reader
from docutils.statemachine import StringList
from docutils.writers import html5_polyglot

from site_gen.read.demos.formats.gallery import shown_name

DIVIDER = "\ufdd0"  # The separator between texts, a noncharacter that Unicode reserves for internal use.
MOST_CHARACTERS = 100_000  # For some texts, docutils takes time that grows with the square of their length.
DOCUTILS_SETTINGS = {
    "file_insertion_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "stylesheet_path": [],
}
# A page shows these roles as plain words, and any other unknown role as code.
TEXT_ROLES = {"ref", "doc", "term", "numref", "download", "guilabel"}
TEXT_ROLES |= {"menuselection", "abbr", "dfn", "cite", "eq"}
URL_PREFIX_OF_ROLE = {"doi": "https://doi.org/", "arxiv": "https://arxiv.org/abs/"}
# These directives serve Sphinx's own indexes and navigation, or show files that a demo does not have.
IGNORED_DIRECTIVES = {"tags", "redirect-from", "currentmodule", "module", "index"}
IGNORED_DIRECTIVES |= {"toctree", "minigallery", "highlight", "contents", "include"}
IGNORED_DIRECTIVES |= {"literalinclude", "sectionauthor", "codeauthor", "autosummary", "meta"}
CODE_DIRECTIVES = {"code", "code-block", "sourcecode", "plot", "doctest", "ipython", "prompt"}
BOX_DIRECTIVES = {"seealso", "versionadded", "versionchanged", "deprecated", "todo", "dropdown"}
BOX_DIRECTIVES |= {"topic", "admonition", "attention", "caution", "danger", "error"}
BOX_DIRECTIVES |= {"hint", "important", "note", "tip", "warning"}
TITLED_BOXES = {"admonition", "topic", "dropdown"}  # Their argument is a title. That of other boxes is text.
# This matches the start of a directive's option, such as `:width: ` in `:width: 200px`.
DIRECTIVE_OPTION = re.compile(r":[\w-]+:(?: |$)")
# This matches the start of a role, such as :py:func:` in :py:func:`len`.
ROLE_START = re.compile(r":(?P<name>[\w:-]{1,40}):`")
# This matches the start of a directive, such as `.. note::`.
DIRECTIVE_START = re.compile(r"\.\. +(?P<name>[\w:-]{1,40}?) ?::")
# This matches the signs around the words of a reference, as in `words`_ or [1]_.
REFERENCE_SIGNS = re.compile(r"^[`\[]+(?=.)|(?<=.)[`\]]*_{0,2}$", re.S)
# This matches TeX up to an unescaped `&` that stands before any environment, such as `a &` in `a &= b`.
AMPERSAND_BEFORE_ENVIRONMENT = re.compile(r"(?:(?!\\begin).)*(?<!\\)&", re.S)
DEFAULT_ROLE = "any"  # Words in single backquotes get this role, which `_parse_role` shows as code.
DEEPEST_HEADING = 6  # HTML has h1 to h6.


def as_html(texts: Sequence[str]) -> list[str]:
    """Return each text as unsanitized HTML, or as preformatted text if the texts are too long or too deep.

    The texts are parsed as one document, so they share links and footnotes. In place of a box's default
    title, which depends on the language, the HTML has `<box-title KIND>`.
    """
    total_length = sum(len(text) for text in texts)
    if total_length <= MOST_CHARACTERS:
        with suppress(RecursionError):  # docutils overflows the stack if lists are nested hundreds deep.
            return _convert_with_docutils(texts)
    return [f"<pre>{escape(text)}</pre>" for text in texts]


@cache
def _docutils_settings() -> Any:
    """Return the settings for docutils. They are cached, as gathering them takes longer than a conversion."""
    settings = frontend.get_default_settings(Parser, Reader, html5_polyglot.Writer)
    for name, value in DOCUTILS_SETTINGS.items():
        setattr(settings, name, value)
    return settings


def _convert_with_docutils(texts: Sequence[str]) -> list[str]:
    """Convert the texts with docutils as one document, and return the HTML of each."""
    # A paragraph with only `DIVIDER` marks where one text ends and the next begins.
    source = f"\n\n{DIVIDER}\n\n".join(text.replace(DIVIDER, "") for text in texts)
    html = _document_as_html(_parse_document(source))
    html_of_texts = html.replace(f"<p>{DIVIDER}</p>", DIVIDER).split(DIVIDER)

    # Each text needs exactly one result, even if docutils has lost or repeated a divider.
    while len(html_of_texts) < len(texts):
        html_of_texts.append("")
    return html_of_texts[: len(texts)]


def _parse_document(source: str) -> nodes.document:
    """Return the tree of a source in reStructuredText, without error messages and its first title."""
    _register_substitute_roles(source)
    _register_substitute_directives(source)
    source = f".. default-role:: {DEFAULT_ROLE}\n\n{source}"
    settings = copy(_docutils_settings())  # docutils changes the settings that it is given.
    document: nodes.document = core.publish_doctree(source, settings=settings)
    _replace_errors_by_their_text(document)
    _remove_first_title(document)
    return document


def _document_as_html(document: nodes.document) -> str:
    """Return the HTML of a document's body."""
    writer = html5_polyglot.Writer()
    writer.translator_class = _Translator
    settings = copy(_docutils_settings())  # docutils changes the settings that it is given.
    core.publish_from_doctree(document, writer=writer, settings=settings)
    return writer.parts["body"]


def _register_substitute_roles(source: str) -> None:
    """Have `_parse_role` handle the default role, and each role in a source that docutils does not know."""
    role_names = set(ROLE_START.findall(source.lower()))
    unknown_roles = role_names - english_names.roles.keys()
    for name in unknown_roles | {DEFAULT_ROLE}:
        roles.register_local_role(name, _parse_role)


def _register_substitute_directives(source: str) -> None:
    """Have our substitute handle each directive in a source that docutils lacks, or that we override."""
    overridden_directives = IGNORED_DIRECTIVES | CODE_DIRECTIVES | BOX_DIRECTIVES | {"math"}
    for name in set(DIRECTIVE_START.findall(source.lower())):
        is_unknown = name not in english_names.directives
        if is_unknown or name in overridden_directives:
            directives.register_directive(name, _SubstituteDirective)


def _parse_role(role: str, raw_source: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    """Return the node for a Sphinx role, which is a link, plain text or inline code.

    docutils calls this function, and expects a list of nodes and a list of messages.
    """
    _domain, _colon, name = role.lower().rpartition(":")  # A role such as py:func counts as func.
    text = " ".join(utils.unescape(text).split())
    words = shown_name(name, text)
    if name in URL_PREFIX_OF_ROLE:
        target = text.split("<")[-1].rstrip(">")  # The text is `target` or `words <target>`.
        url = URL_PREFIX_OF_ROLE[name] + target
        return [nodes.reference(raw_source, words, refuri=url)], []
    if name in TEXT_ROLES:
        return [nodes.Text(words)], []
    return [nodes.literal(raw_source, words)], []


class _SubstituteDirective(Directive):
    """A substitute for Sphinx's directives and some of docutils's own.

    Any arguments and options are accepted, and arrive as the first lines of the content.
    """

    has_content: ClassVar[bool] = True

    def run(self) -> list[nodes.Node]:
        """Return the nodes that show the directive: none, formulas, code, or a box with its content."""
        name = self.name.lower()
        argument = self._argument()
        is_for_other_formats = name == "only" and not _selects_html(argument)
        if name in IGNORED_DIRECTIVES or is_for_other_formats:
            return []

        content = self._content_without_options(name, argument)
        text = "\n".join(content).strip("\n")
        # A docutils node takes its source as the first argument, and its text as the second.
        if name == "math":
            formulas = text.split("\n\n")
            return [nodes.math_block(tex, tex) for tex in formulas if tex.strip()]
        if name in CODE_DIRECTIVES:
            if not text:
                return []
            language = argument or "python"
            return [nodes.literal_block(text, text, language=language)]
        return [self._box(name, argument, content)]

    def _argument(self) -> str:
        """Return what follows `::` on the directive's first line, such as `python` in `.. code:: python`."""
        first_line, _, _ = self.block_text.partition("\n")
        _, _, argument = first_line.partition("::")
        return argument.strip()

    def _content_without_options(self, name: str, argument: str) -> StringList:
        """Return the directive's lines without its argument and options, which docutils puts first.

        The argument stays where it is the start of the text, as in `.. note:: Mind the gap`.
        """
        content = self.content
        is_untitled_box = name in BOX_DIRECTIVES and name not in TITLED_BOXES
        argument_starts_text = name == "math" or is_untitled_box
        if argument and not argument_starts_text:
            content = content[1:]
        while content and DIRECTIVE_OPTION.match(content[0].strip()):
            content = content[1:]
        return content

    def _box(self, name: str, argument: str, content: StringList) -> nodes.container:
        """Return a container with a directive's title, if it has one, and its parsed content."""
        kind = name if name in BOX_DIRECTIVES else ""  # A container without a kind becomes a plain `div`.
        box = nodes.container(kind=kind)
        if argument and name in TITLED_BOXES:
            title_nodes, _messages = self.state.inline_text(argument, lineno=0)
            title = nodes.paragraph(classes=["admonition-title"])
            title.extend(title_nodes)
            box.append(title)
            box["has_title"] = True
        self.state.nested_parse(content, self.content_offset, box)
        return box


def _selects_html(condition: str) -> bool:
    """Return whether the condition of Sphinx's `only`, such as `html or latex`, includes a web page."""
    return "html" in condition and "not " not in condition


def _replace_errors_by_their_text(document: nodes.document) -> None:
    """Replace markup that docutils could not parse by its words, and an error message by the source in it."""
    for node in list(document.findall(nodes.problematic)):
        words = REFERENCE_SIGNS.sub("", node.astext())
        node.parent.replace(node, nodes.Text(words))
    for message in list(document.findall(nodes.system_message)):
        quoted_source = list(message.findall(nodes.literal_block))
        message.parent.replace(message, quoted_source)


def _remove_first_title(document: nodes.document) -> None:
    """Remove the title of the first section, which the page shows already."""
    if section := document.next_node(nodes.section):
        title = section[0]
        section.remove(title)


class _Translator(html5_polyglot.HTMLTranslator):
    """An HTML writer whose code, math and admonitions have the markup that `safe.py` expects."""

    def write_and_skip_children(self, html: str) -> None:
        """Append the HTML of the current node, and skip the node's children."""
        self.body.append(html)
        raise nodes.SkipNode

    def visit_section(self, node: nodes.section) -> None:
        """Write only a section's anchors. A section can span several blocks, so no element encloses it."""
        self.section_level += 1
        for anchor in node["ids"]:
            self.body.append(f'<span id="{escape(anchor)}"></span>')

    def depart_section(self, node: nodes.section) -> None:
        self.section_level -= 1

    def section_title_tags(self, node: nodes.Element) -> tuple[str, str]:
        """Return the start tag and the end tag for the title of the current section."""
        level = min(self.section_level, DEEPEST_HEADING)
        return f"<h{level}>", f"</h{level}>\n"

    def visit_container(self, node: nodes.container) -> None:
        """Open a box if the container has a `kind`, such as "warning", and otherwise a plain `div`."""
        kind = node.get("kind")
        if not kind:
            self.body.append("<div>")
            return
        self.body.append(f'<div class="admonition {kind}">')
        if not node.get("has_title"):  # `notes.py` replaces `<box-title>` by the kind's translated title.
            self.body.append(f'<p class="admonition-title"><box-title {kind}></p>\n')

    def depart_container(self, node: nodes.container) -> None:
        self.body.append("</div>\n")

    def visit_literal(self, node: nodes.literal) -> None:
        self.write_and_skip_children(f"<code>{escape(node.astext())}</code>")

    def visit_literal_block(self, node: nodes.literal_block) -> None:
        language = escape(node.get("language", ""))
        code = escape(node.astext())
        self.write_and_skip_children(f'<pre><code class="language-{language}">{code}</code></pre>')

    def visit_math(self, node: nodes.math) -> None:
        self.write_and_skip_children(f'<span class="math">{escape(node.astext())}</span>')

    def visit_math_block(self, node: nodes.math_block) -> None:
        """Write a displayed formula as TeX, inside `aligned` if it has rows or columns but no environment."""
        # The typesetter rejects a backslash at the end of a line, which TeX reads as a backslash and a space.
        tex = node.astext().strip().replace("\\\n", "\\ ")
        has_bare_rows = r"\\" in tex and r"\begin" not in tex
        has_bare_columns = AMPERSAND_BEFORE_ENVIRONMENT.match(tex)  # An example is `a &= b`.
        if has_bare_rows or has_bare_columns:
            tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"  # Sphinx does the same.
        self.write_and_skip_children(f'<p><span class="math-block">{escape(tex)}</span></p>')

    def visit_image(self, node: nodes.image) -> None:
        """Write a plain `img` tag, since docutils would open the file to measure or embed it."""
        src = escape(node["uri"])
        alt = escape(node.get("alt", ""))
        self.write_and_skip_children(f'<img src="{src}" alt="{alt}">')
