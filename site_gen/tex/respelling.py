"""Common TeX that math-core lacks, spelled in the TeX that it knows."""

import re

from site_gen.tex.macros import BRACE

# `\smash` leaves a noncharacter in the MathML, which says what `with_smashes` has to take away.
SMASHES = {"": "\ufdd0", "t": "\ufdd1", "b": "\ufdd2"}
SMASHED = {"\ufdd0": 'height="0" depth="0"', "\ufdd1": 'height="0"', "\ufdd2": 'depth="0"'}
SMASH_MARK = re.compile("(<mpadded[^>]*)>(<mrow>)?<mtext>([\ufdd0-\ufdd2])</mtext>")
# math-core lacks these commands, or gives an accent for them. Each passes through it as a noncharacter.
TEXT_SYMBOLS = {
    "textasciicircum": ("\ufde0", "^"),
    "textasciitilde": ("\ufde1", "~"),
    "textasciigrave": ("\ufde2", "`"),
    "textquotesingle": ("\ufde3", "'"),
    "textquotedbl": ("\ufde4", '"'),
}
BUILT_IN = {
    **{command: stand_in for command, (stand_in, _) in TEXT_SYMBOLS.items()},
    **dict.fromkeys(["mathds", "mathbbm"], r"\mathbb{#1}"),
    **dict.fromkeys(["ensuremath", "mathclap"], "#1"),
    **dict.fromkeys(["xspace", "protect", "allowbreak", "linebreak", "nobreak", "qedhere", "hfill"], ""),
    **{f"smash{side}": rf"\mathord{{\text{{{mark}}}#1}}" for side, mark in SMASHES.items()},
    "nicefrac": "{#1}/{#2}",
    "LaTeX": r"\text{LaTeX}",
    "TeX": r"\text{TeX}",
    "hdots": r"\dots",
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
LENGTH = (
    r"[-+\d.,\s]{0,20}(?:[\d.]\s*(?:pt|mm|cm|in|ex|em|bp|pc|mu)|\\(?:jot|[a-z]+(?:skip|amount|sep|height)))"
)
# What no macro can supply, and the nearest that math-core knows.
RESPELLED = {
    re.compile(lacking): known
    for lacking, known in {
        r"\\m(left|right)(?![a-zA-Z])": r"\\\1",
        r"\\(?:mbox|hbox|textnormal)(?![a-zA-Z])": r"\\text",
        r"\\hspace\*": r"\\hspace",
        r"\\vspace\*?\{[^{}]*\}|@\{\}": "",
        r"\\smash\s*\[(?:([tb])|tb|bt)\]": r"\\smash\1 ",
        r"(\\begin\{(?:aligned|alignedat|gathered|array)\})\[[tbc]\]": r"\1",
        r"\{(align|aligned)at(\*?)\}(?:\s*\{\d+\})?": r"{\1\2}",
        r"(?<!\\)(\\[%&#$_]) ": r"\1{} ",  # Inside text, math-core would drop this space.
        rf"(?<!\\)\\\\\*?(?:\s*\[\s*+{LENGTH}\s*\])?": r"\\\\",
        r"\{flalign": "{align",
        r"\{split\}": "{aligned}",
        r"\{smallmatrix\}": "{matrix}",
    }.items()
}
# The first branch passes over a matrix or another inner environment, whose `&` signs have to stay.
AROUND_RELATION = re.compile(
    r"\\begin\{(?!eqnarray)([\w*]+)\}.*?\\end\{\1\}|&((?:(?!\\begin|\\\\)[^&])*)&", re.S
)
LABEL = re.compile(r"(\\(?:label|eqref))\s*\{([^{}]*)\}")
TEXT_OR_DOLLAR = re.compile(rf"\\text[a-z]*+\s*+\{{|\\smash[tb]?|\$|{BRACE.pattern}", re.S)


def respelled(tex: str) -> str:
    """Return a formula with the constructs that math-core lacks replaced by the nearest that it knows."""
    for lacking, known in RESPELLED.items():
        if lacking.search(tex):  # `sub` would first prepare its replacement, even with nothing to replace.
            tex = lacking.sub(known, tex)
    tex = LABEL.sub(lambda match: f"{match[1]}{{{plain_label(match[2])}}}", tex)
    if "{eqnarray" in tex:
        tex = AROUND_RELATION.sub(_with_one_ampersand, tex)
        tex = tex.replace("{eqnarray", "{align")
    if r"\tag" in tex and not tex.startswith(r"\begin"):
        tex = rf"\begin{{equation}}{tex}\end{{equation}}"
    return _math_out_of_text(tex) if "$" in tex or r"\smash" in tex else tex


def _with_one_ampersand(found: re.Match[str]) -> str:
    """Return eqnarray's `&=&` as align's `&=`. An inner environment is returned as it is."""
    relation = found[2]
    return found[0] if relation is None else f"&{relation} "


def with_smashes(mathml: str) -> str:
    r"""Return MathML in which the marker left by each `\smash` has become a zero height or depth."""
    return SMASH_MARK.sub(lambda mark: f"{mark[1]} {SMASHED[mark[3]]}>{mark[2] or ''}", mathml)


def with_text_symbols(mathml: str) -> str:
    """Return MathML in which each stand-in of `TEXT_SYMBOLS` has become its character."""
    for stand_in, character in TEXT_SYMBOLS.values():
        mathml = mathml.replace(stand_in, character)
    return mathml


def plain_label(label: str) -> str:
    """Return a label in the characters that math-core accepts, also used as its id. Labels stay distinct."""
    return re.sub(r"[^a-zA-Z0-9:-]", lambda match: f".{ord(match[0]):x}.", label.strip())


def _math_out_of_text(tex: str) -> str:
    r"""Return a formula with `\text{if $x$ is}` changed to `\text{if }{x}\text{ is}`, and no `\smash` in
    text.
    """
    opened = [""]  # This lists what opened each group, with "$" above a text whose formula is open.

    def respell(found: re.Match[str]) -> str:
        token = found[0]
        is_in_text = opened[-1].startswith(r"\text")
        if token == "$" and opened[-1] == "$":  # The formula ends, and the text around it opens again.
            opened.pop()
            return "}" + opened[-1]
        if token == "$" and is_in_text:
            opened.append("$")
            return "}{"
        if token.startswith(r"\smash") and is_in_text:
            return ""
        if token == "{" or token.startswith(r"\text"):
            opened.append(token)
        elif token == "}" and opened[-1]:
            opened.pop()
        return token

    with_math_outside = TEXT_OR_DOLLAR.sub(respell, tex)
    empty_text = r"\\text(?:bf|it|rm|sf|tt)?\{\}"
    return re.sub(empty_text, "", with_math_outside)
