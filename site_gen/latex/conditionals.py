r"""Passing over what `\iffalse`, or a switch made by `\newif`, turns off."""

import re

from site_gen.latex.source import TOKEN, Source, arguments

PRIMITIVES = {"if", "ifx", "ifnum", "ifdim", "ifodd", "ifcase", "ifcat", "ifdefined", "ifcsname", "ifmmode"}


class Conditionals:
    """Of a condition whose value only TeX knows, both branches are read."""

    def __init__(self) -> None:
        self._switches = {"iftrue": True, "iffalse": False}
        self._open: list[bool] = []  # for each open condition, whether its \else is known to be off

    def read_on(self, source: Source, token: re.Match[str]) -> int:
        """Where to read on after a command."""
        name, end = token["command"], token.end()
        if name == "newif":
            (switch,), end = arguments(source, end, "{")
            self._switches[switch.word.removeprefix("\\")] = False
        elif (setting := re.fullmatch("(.+)(true|false)", name)) and f"if{setting[1]}" in self._switches:
            self._switches[f"if{setting[1]}"] = setting[2] == "true"
        elif name in self._switches or name in PRIMITIVES:
            self._open.append(self._switches.get(name, False))
            if self._switches.get(name) is False:
                return self._end_of_branch(source, end)
        elif name == "else" and self._open[-1:] == [True]:
            return self._end_of_branch(source, end)
        elif name == "fi":
            del self._open[-1:]
        return end

    def _end_of_branch(self, source: Source, start: int) -> int:
        depth = 0
        for token in TOKEN.finditer(source.text, start):
            name = token["command"]
            if name in ("else", "fi") and not depth:
                return token.start()
            depth += (name in self._switches or name in PRIMITIVES) - (name == "fi")
        return start
