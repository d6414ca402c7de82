r"""Passing over what `\iffalse`, or a switch made by `\newif`, turns off."""

import re
from collections.abc import Container, Mapping

from site_gen.latex.scan.source import SPELLED_AT_SIGN, TOKEN, Source, after_space, arguments
from site_gen.tex.macros import join_tex

# This matches the name of a conditional of TeX, e-TeX, pdfTeX or iftex, such as "ifx" or "ifLuaTeX". Other
# commands that start with "if" take arguments.
PRIMITIVE_CONDITIONAL = re.compile(
    r"if(?:x|num|dim|odd|case|cat|defined|csname|[hvm]mode|inner|void|[hv]box|eof|fontchar|incsname"
    rf"|pdf\w*|(?i:(?:pdf|xe|lua|luahb|tu|e|p|up|v)tex)|{SPELLED_AT_SIGN}\w*|)"
)
# This matches the name of a command that may set a switch, such as "drafttrue" for \ifdraft.
SWITCH_SETTER = re.compile("(?P<switch>.+)(?P<value>true|false)")
NEWIF_SIGNATURE = "{"  # The command takes one mandatory argument.
# These are the values of TeX's conditionals about its mode, within a paragraph and within a formula.
IN_TEXT = {"ifhmode": True, "ifvmode": False, "ifmmode": False}
IN_MATH = {"ifhmode": False, "ifvmode": False, "ifmmode": True}


class Conditionals:
    """Tracks TeX's conditionals and their switches. If only TeX knows a value, both branches are read."""

    def __init__(self) -> None:
        # The value of each conditional that is known, keyed by its command's name.
        self.switches = {"iftrue": True, "iffalse": False}
        # The value of each conditional whose \fi is still to come, innermost last. None is an unknown value.
        self._open_conditionals: list[bool | None] = []

    def apply_and_skip(self, source: Source, token: re.Match[str]) -> int:
        """Update the state for the command at `token`, and return the offset to continue at.

        That offset is after the command, or at the end of the branch that it starts if that branch is off.
        """
        name = token["command"]
        if name == "newif":
            return self._declare_switch(source, token.end())
        if self._apply_switch_setter(name):
            return token.end()
        is_branch_off = self._track_and_tell_if_off(name)
        if is_branch_off:
            return self._end_of_branch(source, token.end())
        return token.end()

    def _declare_switch(self, source: Source, argument_start: int) -> int:
        r"""Add the switch that follows a `\newif`, such as `\ifdraft`, and return the offset after it."""
        args, end = arguments(source, argument_start, NEWIF_SIGNATURE)
        switch_name = args[0].collapsed_text.removeprefix("\\")
        self.switches[switch_name] = False  # A new switch is off in TeX.
        return end

    def _apply_switch_setter(self, name: str) -> bool:
        r"""Apply a command such as `\drafttrue`, which sets `\ifdraft`, and return whether it is one."""
        setter = SWITCH_SETTER.fullmatch(name)
        if not setter:
            return False
        switch_name = "if" + setter["switch"]
        if switch_name not in self.switches:
            return False
        self.switches[switch_name] = setter["value"] == "true"
        return True

    def _track_and_tell_if_off(self, name: str) -> bool:
        r"""Follow an `\if...`, `\else` or `\fi`, and return whether it starts a branch that is surely off."""
        if self._starts_conditional(name):
            value = self.switches.get(name)  # The value is None if only TeX knows it.
            self._open_conditionals.append(value)
            return value is False
        if name == "else" and self._open_conditionals:
            innermost_value = self._open_conditionals[-1]
            return innermost_value is True
        if name == "fi" and self._open_conditionals:
            self._open_conditionals.pop()
        return False

    def resolve_conditionals(
        self, source: Source, mode_conditionals: Mapping[str, bool], count: int | None = None
    ) -> Source:
        r"""Return the source with each conditional whose value is known replaced by the branch that applies.

        `\iftrue a\else b\fi` gives `a`. `mode_conditionals` has the values that depend on whether TeX is in a
        formula, such as that of `\ifmmode`. With a `count`, at most that many conditionals are replaced.
        """
        known_values = {**self.switches, **mode_conditionals}
        replacement_count = 0
        while count is None or replacement_count < count:
            conditional = _first_command_among(source, known_values.keys())
            if conditional is None:
                break
            is_true = known_values[conditional["command"]]
            new_text = self._replace_with_branch(source, conditional, is_true)
            if new_text is None:  # The conditional has no \fi.
                break
            source = Source(new_text, source.place)
            replacement_count += 1
        return source

    def _replace_with_branch(self, source: Source, conditional: re.Match[str], is_true: bool) -> str | None:
        r"""Return the source's text with one conditional replaced by a branch, or None if it has no `\fi`."""
        true_branch_end = self._end_of_branch(source, conditional.end())
        has_else = source.text.startswith(r"\else", true_branch_end)
        if has_else:
            false_branch_start = true_branch_end + len(r"\else")
            fi_start = self._end_of_branch(source, false_branch_start)
        else:
            fi_start = true_branch_end
        if not source.text.startswith(r"\fi", fi_start):
            return None

        # TeX skips the space after \if..., \else and \fi, so the text after each starts at `after_space`.
        if is_true:
            branch = source.text[after_space(source, conditional.end()) : true_branch_end]
        elif has_else:
            branch = source.text[after_space(source, false_branch_start) : fi_start]
        else:
            branch = ""
        text_before = source.text[: conditional.start()]
        text_after = source.text[after_space(source, fi_start + len(r"\fi")) :]
        return join_tex(text_before, branch, text_after)

    def _starts_conditional(self, name: str | None) -> bool:
        """Return whether a command starts a conditional. The name is None for a token that is no command."""
        if name is None:
            return False
        return name in self.switches or bool(PRIMITIVE_CONDITIONAL.fullmatch(name))

    def _end_of_branch(self, source: Source, start: int) -> int:
        r"""Return the offset of the `\else` or `\fi` that ends a branch, or `start` if there is none."""
        inner_conditionals = 0  # This many conditionals have started within the branch and are still open.
        for token in TOKEN.finditer(source.text, start):
            name = token["command"]
            if name in ("else", "fi") and inner_conditionals == 0:
                return token.start()
            follows_newif = source.text.endswith(r"\newif", 0, token.start())
            if follows_newif:  # \newif\ifdraft declares a conditional, and starts none.
                continue
            if self._starts_conditional(name):
                inner_conditionals += 1
            elif name == "fi":
                inner_conditionals -= 1
        return start


def _first_command_among(source: Source, names: Container[str]) -> re.Match[str] | None:
    """Return the first token in the source that is a command with one of these names, or None."""
    for token in TOKEN.finditer(source.text):
        if token["command"] in names:
            return token
    return None
