r"""Passing over what `\iffalse`, or a switch made by `\newif`, turns off."""

import re
from collections.abc import Mapping

from site_gen.latex.scan.source import AT, TOKEN, Source, after_space, arguments
from site_gen.tex.macros import joined

# The conditionals of TeX, e-TeX, pdfTeX and iftex. Other commands that start with "if" take arguments.
PRIMITIVE = re.compile(
    r"if(?:x|num|dim|odd|case|cat|defined|csname|[hvm]mode|inner|void|[hv]box|eof|fontchar|incsname"
    rf"|pdf\w*|(?i:(?:pdf|xe|lua|luahb|tu|e|p|up|v)tex)|{AT}\w*|)"
)
IN_TEXT = {"ifhmode": True, "ifvmode": False, "ifmmode": False}
IN_MATH = {"ifhmode": False, "ifvmode": False, "ifmmode": True}


class Conditionals:
    """Tracks TeX's conditionals and their switches. If only TeX knows a value, both branches are read."""

    def __init__(self) -> None:
        self.switches = {"iftrue": True, "iffalse": False}
        self._open: list[bool] = []  # For each open condition, whether its \else branch is known to be off.

    def next_offset(self, source: Source, token: re.Match[str]) -> int:
        """Update the state for a command, and return the next offset, past any branch that is off."""
        name, end = token["command"], token.end()
        if name == "newif":
            (switch,), end = arguments(source, end, "{")
            self.switches[switch.word.removeprefix("\\")] = False
        elif (setting := re.fullmatch("(.+)(true|false)", name)) and f"if{setting[1]}" in self.switches:
            self.switches[f"if{setting[1]}"] = setting[2] == "true"
        elif self._opens(name):
            value = self.switches.get(name)  # The value is None if only TeX knows it.
            self._open.append(value is True)
            if value is False:
                return self._end_of_branch(source, end)
        elif name == "else" and self._open and self._open[-1]:
            return self._end_of_branch(source, end)
        elif name == "fi":
            del self._open[-1:]
        return end

    def decided(self, source: Source, mode: Mapping[str, bool], count: int | None = None) -> Source:
        r"""Return the source with its first `count` known conditionals, or all, replaced by one branch.

        `mode` gives the values of conditions such as `\ifmmode`.
        """
        values = {**self.switches, **mode}
        replaced = 0
        while count is None or replaced < count:
            tokens = TOKEN.finditer(source.text)
            condition = next((token for token in tokens if token["command"] in values), None)
            if not condition:
                break
            # The true branch ends at `middle`, and the false one at `end`. Without \else, the two are equal.
            middle = end = self._end_of_branch(source, condition.end())
            if source.text.startswith(r"\else", middle):
                end = self._end_of_branch(source, middle + len(r"\else"))
            if not source.text.startswith(r"\fi", end):
                break
            if values[condition["command"]]:
                branch = source.text[after_space(source, condition.end()) : middle]
            else:
                branch = source.text[after_space(source, middle + len(r"\else")) : end]
            before = source.text[: condition.start()]
            after = source.text[after_space(source, end + len(r"\fi")) :]
            source = source.rewritten(joined(before, branch, after))
            replaced += 1
        return source

    def _opens(self, name: str | None) -> bool:
        """Return whether a command starts a conditional."""
        return name in self.switches or bool(name and PRIMITIVE.fullmatch(name))

    def _end_of_branch(self, source: Source, start: int) -> int:
        r"""Return the offset of the `\else` or `\fi` that ends a branch, or `start` if there is none."""
        depth = 0
        for token in TOKEN.finditer(source.text, start):
            name = token["command"]
            if name in ("else", "fi") and not depth:
                return token.start()
            is_being_declared = source.text.endswith(r"\newif", 0, token.start())
            if is_being_declared:
                continue
            if self._opens(name):
                depth += 1
            elif name == "fi":
                depth -= 1
        return start
