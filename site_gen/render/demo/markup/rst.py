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
from docutils.parsers.rst.languages import en
from docutils.readers.standalone import Reader
from docutils.writers import html5_polyglot

from site_gen.read.demos.formats.gallery import shown_name

DIVIDER = "\ufdd0"  # The separator between texts, a noncharacter that Unicode reserves for internal use.
MOST_CHARACTERS = 100_000  # For some texts, docutils takes time that grows with the square of their length.
SETTINGS = {
    "file_insertion_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "stylesheet_path": [],
}
WORDS = {"ref", "doc", "term", "numref", "download", "guilabel", "menuselection", "abbr", "dfn", "cite", "eq"}
LINKS = {"doi": "https://doi.org/", "arxiv": "https://arxiv.org/abs/"}
# These directives serve Sphinx's own indexes and navigation, or show files that a demo does not have.
UNSHOWN = {"tags", "redirect-from", "currentmodule", "module", "index", "toctree", "minigallery", "highlight"}
UNSHOWN |= {"contents", "include", "literalinclude", "sectionauthor", "codeauthor", "autosummary", "meta"}
CODE = {"code", "code-block", "sourcecode", "plot", "doctest", "ipython", "prompt"}
BOXES = {"seealso", "versionadded", "versionchanged", "deprecated", "todo", "dropdown", "topic", "admonition"}
BOXES |= {"attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning"}
OPTION = re.compile(r":[\w-]+:(?: |$)")


def as_html(texts: Sequence[str]) -> list[str]:
    """Return each text as unsanitized HTML, or as preformatted text if the texts are too long or too deep.

    The texts are parsed as one document, so they share links and footnotes. In place of a box's default
    title, which depends on the language, the HTML has `<box-title KIND>`.
    """
    if sum(map(len, texts)) <= MOST_CHARACTERS:
        with suppress(RecursionError):  # Quotes or lists are nested hundreds deep.
            return _translated(texts)
    return [f"<pre>{escape(text)}</pre>" for text in texts]


@cache
def _settings() -> Any:
    """Return the settings for docutils, which would take longer to gather them than to convert a text."""
    settings = frontend.get_default_settings(Parser, Reader, html5_polyglot.Writer)
    vars(settings).update(SETTINGS)
    return settings


def _translated(texts: Sequence[str]) -> list[str]:
    """Convert the texts with docutils as one document, and return the HTML of each."""
    source = f"\n\n{DIVIDER}\n\n".join(text.replace(DIVIDER, "") for text in texts)
    used_roles = set(re.findall(r":([\w:-]{1,40}):`", source.lower()))
    unknown_roles = used_roles - en.roles.keys()
    for name in unknown_roles | {"any"}:
        roles.register_local_role(name, _role)
    used_directives = set(re.findall(r"\.\. +([\w:-]{1,40}?) ?::", source.lower()))
    for name in used_directives:
        if name in UNSHOWN | CODE | BOXES | {"math"} or name not in en.directives:
            directives.register_directive(name, _StandIn)
    document = core.publish_doctree(f".. default-role:: any\n\n{source}", settings=copy(_settings()))
    writer = html5_polyglot.Writer()
    writer.translator_class = _Translator
    _clean_up(document)
    core.publish_from_doctree(document, writer=writer, settings=copy(_settings()))
    parts = writer.parts["body"].replace(f"<p>{DIVIDER}</p>", DIVIDER).split(DIVIDER)
    # Each text needs a result, even if docutils has lost a divider.
    padded = parts + [""] * len(texts)
    return padded[: len(texts)]


def _role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    """Return the docutils node for a Sphinx role (a link, plain text or inline code), and no messages."""
    name = name.lower().rpartition(":")[2]  # A role such as py:func counts as func.
    text = " ".join(utils.unescape(text).split())
    words = shown_name(name, text)
    if name in LINKS:
        target = text.rpartition("<")[2].rstrip(">")  # The text is `target` or `words <target>`.
        return [nodes.reference(raw, words, refuri=LINKS[name] + target)], []
    if name in WORDS:
        return [nodes.Text(words)], []
    return [nodes.literal(raw, words)], []


class _StandIn(Directive):
    """A substitute for Sphinx's directives and some of docutils's own.

    Any arguments and options are accepted, and arrive as the first lines of the content.
    """

    has_content: ClassVar[bool] = True

    def run(self) -> list[nodes.Node]:
        """Return the nodes that show the directive: none, formulas, code, or a box with its content."""
        name = self.name.lower()
        content = self.content
        first_line, _, _ = self.block_text.partition("\n")
        argument = first_line.partition("::")[2].strip()
        argument_is_content = name == "math" or (name in BOXES - {"admonition", "topic", "dropdown"})
        if argument and not argument_is_content:
            content = content[1:]
        while content and OPTION.match(content[0].strip()):
            content = content[1:]
        text = "\n".join(content).strip("\n")
        is_for_html = "html" in argument and "not " not in argument
        is_for_other_formats = name == "only" and not is_for_html
        if name in UNSHOWN or is_for_other_formats:
            return []
        if name == "math":
            return [nodes.math_block(part, part) for part in text.split("\n\n") if part.strip()]
        if name in CODE:
            return [nodes.literal_block(text, text, language=argument or "python")] if text else []
        box = nodes.container(kind=name if name in BOXES else "")
        if argument and name in BOXES and not argument_is_content:
            title_nodes, _ = self.state.inline_text(argument, 0)
            box += nodes.paragraph("", "", *title_nodes, classes=["admonition-title"])
            box["has_title"] = True
        self.state.nested_parse(content, self.content_offset, box)
        return [box]


def _clean_up(document: nodes.document) -> None:
    """Replace markup that docutils could not parse by its text, and remove the first section's title.

    The page shows that title already.
    """
    for node in list(document.findall(nodes.problematic)):
        words = re.sub(r"^[`\[]+(?=.)|(?<=.)[`\]]*_{0,2}$", "", node.astext(), flags=re.S)
        node.parent.replace(node, nodes.Text(words))
    for message in list(document.findall(nodes.system_message)):
        message.parent.replace(message, list(message.findall(nodes.literal_block)))
    if section := document.next_node(nodes.section):
        section.remove(section[0])


class _Translator(html5_polyglot.HTMLTranslator):
    """An HTML writer whose code, math and admonitions have the markup that `safe.py` expects."""

    def write(self, html: str) -> None:
        """Append the HTML of the current node, and skip the node's children."""
        self.body.append(html)
        raise nodes.SkipNode

    def visit_section(self, node: nodes.section) -> None:
        """Write only a section's anchors. A section can span several blocks, so no element encloses it."""
        self.section_level += 1
        self.body += (f'<span id="{escape(name)}"></span>' for name in node["ids"])

    def depart_section(self, node: nodes.section) -> None:
        self.section_level -= 1

    def section_title_tags(self, node: nodes.Element) -> tuple[str, str]:
        level = min(self.section_level, 6)
        return f"<h{level}>", f"</h{level}>\n"

    def visit_container(self, node: nodes.container) -> None:
        kind = node.get("kind")
        self.body.append(f'<div class="admonition {kind}">' if kind else "<div>")
        if kind and not node.get("has_title"):
            self.body.append(f'<p class="admonition-title"><box-title {kind}></p>\n')

    def depart_container(self, node: nodes.container) -> None:
        self.body.append("</div>\n")

    def visit_literal(self, node: nodes.literal) -> None:
        self.write(f"<code>{escape(node.astext())}</code>")

    def visit_literal_block(self, node: nodes.literal_block) -> None:
        language = escape(node.get("language", ""))
        code = escape(node.astext())
        self.write(f'<pre><code class="language-{language}">{code}</code></pre>')

    def visit_math(self, node: nodes.math) -> None:
        self.write(f'<span class="math">{escape(node.astext())}</span>')

    def visit_math_block(self, node: nodes.math_block) -> None:
        tex = node.astext().strip().replace("\\\n", "\\ ")
        has_bare_rows = "\\\\" in tex and "\\begin" not in tex
        has_bare_columns = re.match(r"(?:(?!\\begin).)*(?<!\\)&", tex, re.S)
        if has_bare_rows or has_bare_columns:
            tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"  # Sphinx does the same.
        self.write(f'<p><span class="math-block">{escape(tex)}</span></p>')

    def visit_image(self, node: nodes.image) -> None:
        """Write a plain `img` tag, since docutils would open the file to measure or embed it."""
        self.write(f'<img src="{escape(node["uri"])}" alt="{escape(node.get("alt", ""))}">')
