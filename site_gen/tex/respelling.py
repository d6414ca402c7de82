"""Common TeX that math-core lacks, spelled in the TeX that it knows."""

import re

from site_gen.tex.macros import BRACE_OR_ESCAPE

# `\smash` leaves a noncharacter in the MathML, which says what `with_smashes` has to take away.
SMASH_MARKER_BY_SIDE = {"": "\ufdd0", "t": "\ufdd1", "b": "\ufdd2"}
ATTRIBUTES_BY_SMASH_MARKER = {"\ufdd0": 'height="0" depth="0"', "\ufdd1": 'height="0"', "\ufdd2": 'depth="0"'}
# This matches `<mpadded><mrow><mtext>M</mtext>`, where M is such a marker.
MARKED_SMASH = re.compile(
    "<mpadded(?P<old_attributes>[^>]*)>(?P<mrow_tag><mrow>)?<mtext>(?P<marker>[\ufdd0-\ufdd2])</mtext>"
)
# math-core lacks these commands, or gives an accent for them. Each passes through it as a noncharacter.
TEXT_SYMBOLS = {
    "textasciicircum": ("\ufde0", "^"),
    "textasciitilde": ("\ufde1", "~"),
    "textasciigrave": ("\ufde2", "`"),
    "textquotesingle": ("\ufde3", "'"),
    "textquotedbl": ("\ufde4", '"'),
}
BUILT_IN_BODIES = {
    **{command: stand_in for command, (stand_in, _) in TEXT_SYMBOLS.items()},
    **dict.fromkeys(["mathds", "mathbbm"], r"\mathbb{#1}"),
    **dict.fromkeys(["ensuremath", "mathclap"], "#1"),
    **dict.fromkeys(["xspace", "protect", "allowbreak", "linebreak", "nobreak", "qedhere", "hfill"], ""),
    **{f"smash{side}": rf"\mathord{{\text{{{mark}}}#1}}" for side, mark in SMASH_MARKER_BY_SIDE.items()},
    "nicefrac": "{#1}/{#2}",
    "LaTeX": r"\text{LaTeX}",
    "TeX": r"\text{TeX}",
    "hdots": r"\dots",
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
# This matches a length, such as `-2.5pt` or `2\jot`.
LENGTH = (
    r"[-+\d.,\s]{0,20}(?:[\d.]\s*(?:pt|mm|cm|in|ex|em|bp|pc|mu)|\\(?:jot|[a-z]+(?:skip|amount|sep|height)))"
)
# What no macro can supply, and the nearest that math-core knows.
REPLACEMENT_BY_PATTERN = {
    re.compile(pattern): replacement
    for pattern, replacement in {
        r"\\m(left|right)(?![a-zA-Z])": r"\\\1",  # \mleft becomes \left.
        r"\\(?:mbox|hbox|textnormal)(?![a-zA-Z])": r"\\text",
        r"\\hspace\*": r"\\hspace",
        r"\\vspace\*?\{[^{}]*\}|@\{\}": "",  # \vspace{1ex} and an array's @{} are dropped.
        r"\\smash\s*\[(?:([tb])|tb|bt)\]": r"\\smash\1 ",  # \smash[t] becomes \smasht.
        r"(\\begin\{(?:aligned|alignedat|gathered|array)\})\[[tbc]\]": r"\1",  # The position [t] is dropped.
        r"\{(align|aligned)at(\*?)\}(?:\s*\{\d+\})?": r"{\1\2}",  # {alignat}{2} becomes {align}.
        r"(?<!\\)(\\[%&#$_]) ": r"\1{} ",  # Inside text, math-core would drop the space after \%.
        rf"(?<!\\)\\\\\*?(?:\s*\[\s*+{LENGTH}\s*\])?": r"\\\\",  # \\*[2pt] becomes \\.
        r"\{flalign": "{align",
        r"\{split\}": "{aligned}",
        r"\{smallmatrix\}": "{matrix}",
    }.items()
}
# This matches `&=&`. The first branch passes over an inner environment, whose `&` signs have to stay.
AROUND_RELATION = re.compile(
    r"\\begin\{(?!eqnarray)(?P<name>[\w*]+)\}.*?\\end\{(?P=name)\}|&(?P<relation>(?:(?!\\begin|\\\\)[^&])*)&",
    re.S,
)
# This matches `\label{eq:loss}` and `\eqref{eq:loss}`.
LABEL_OR_REFERENCE = re.compile(r"(?P<command>\\(?:label|eqref))\s*\{(?P<label>[^{}]*)\}")
FORBIDDEN_IN_LABEL = re.compile(r"[^a-zA-Z0-9:-]")  # This matches a space, `_` or `ä`.
EMPTY_TEXT_COMMAND = re.compile(r"\\text(?:bf|it|rm|sf|tt)?\{\}")  # This matches `\text{}` and `\textbf{}`.
# This matches `\textbf{`, `\smash`, `$`, a brace, or an escape such as `\$`.
TEXT_OR_DOLLAR = re.compile(rf"\\text[a-z]*+\s*+\{{|\\smash[tb]?|\$|{BRACE_OR_ESCAPE.pattern}", re.S)


def respell_for_math_core(tex: str) -> str:
    """Return a formula with the constructs that math-core lacks replaced by the nearest that it knows."""
    for pattern, replacement in REPLACEMENT_BY_PATTERN.items():
        if pattern.search(tex):  # `sub` would first prepare its replacement, even with nothing to replace.
            tex = pattern.sub(replacement, tex)
    tex = LABEL_OR_REFERENCE.sub(_with_plain_label, tex)

    if "{eqnarray" in tex:
        tex = AROUND_RELATION.sub(_with_one_ampersand, tex)
        tex = tex.replace("{eqnarray", "{align")
    # math-core accepts `\tag` only in a numbered environment.
    has_tag_outside_environment = r"\tag" in tex and not tex.startswith(r"\begin")
    if has_tag_outside_environment:
        tex = rf"\begin{{equation}}{tex}\end{{equation}}"
    # math-core accepts no math inside `\text`, and our definition of `\smash` is math too.
    may_have_math_in_text = "$" in tex or r"\smash" in tex
    if may_have_math_in_text:
        tex = _move_math_out_of_text(tex)
    return tex


def _with_plain_label(match: re.Match[str]) -> str:
    r"""Return a matched `\label{…}` or `\eqref{…}` with its label in characters that math-core accepts."""
    return match["command"] + "{" + plain_label(match["label"]) + "}"


def _with_one_ampersand(match: re.Match[str]) -> str:
    """Return eqnarray's `&=&` as align's `&=`.

    The match can also be a whole environment inside the eqnarray, such as a matrix, whose `&` signs stay.
    """
    is_inner_environment = match["relation"] is None
    if is_inner_environment:
        return match[0]
    return f"&{match['relation']} "


def with_smashes(mathml: str) -> str:
    r"""Return MathML in which the marker left by each `\smash` has become a zero height or depth."""

    def tag_with_zero_size(match: re.Match[str]) -> str:
        """Turn `<mpadded><mrow><mtext>MARKER</mtext>` into a tag such as `<mpadded depth="0"><mrow>`."""
        attributes = ATTRIBUTES_BY_SMASH_MARKER[match["marker"]]
        mrow_tag = match["mrow_tag"] or ""
        return f"<mpadded{match['old_attributes']} {attributes}>{mrow_tag}"

    return MARKED_SMASH.sub(tag_with_zero_size, mathml)


def with_text_symbols(mathml: str) -> str:
    r"""Return MathML with the character for each command that math-core lacks, such as `\textasciitilde`.

    Each such command has passed through math-core as a stand-in character.
    """
    for stand_in, character in TEXT_SYMBOLS.values():
        mathml = mathml.replace(stand_in, character)
    return mathml


def plain_label(label: str) -> str:
    """Return a label in the characters that math-core accepts, which is also the id of its equation.

    Any other character becomes its code between full stops, so labels stay distinct: `a b` gives `a.20.b`.
    """

    def hexadecimal_code(character: re.Match[str]) -> str:
        return f".{ord(character[0]):x}."

    return FORBIDDEN_IN_LABEL.sub(hexadecimal_code, label.strip())


def _move_math_out_of_text(tex: str) -> str:
    r"""Return a formula that has neither dollar signs nor `\smash` inside its text commands.

    For example, `\text{if $x$ is}` gives `\text{if }{x}\text{ is}`.
    """
    openers: list[str] = []
    with_math_outside = TEXT_OR_DOLLAR.sub(lambda match: _replace_token(match[0], openers), tex)
    return EMPTY_TEXT_COMMAND.sub("", with_math_outside)


def _replace_token(token: str, openers: list[str]) -> str:
    r"""Return what stands for a formula's next token, since math-core accepts no math inside a text.

    The text is closed before such math and reopened after it: `\text{if $x$ is}` gives
    `\text{if }{x}\text{ is}`. `openers` is a stack, which this function updates, of the token that began
    each open group. At the `x` of the example, it holds `\text{` and `$`.
    """
    innermost_opener = openers[-1] if openers else ""
    is_in_text = innermost_opener.startswith(r"\text")
    starts_math_in_text = token == "$" and is_in_text
    ends_math_in_text = token == "$" and innermost_opener == "$"

    if starts_math_in_text:
        openers.append("$")
        text_closer, math_opener = "}", "{"
        return text_closer + math_opener
    if ends_math_in_text:
        openers.pop()
        math_closer = "}"
        enclosing_text_opener = openers[-1]  # This is, say, `\text{` or `\textbf{`.
        return math_closer + enclosing_text_opener
    if token.startswith(r"\smash") and is_in_text:
        # Our `\smash` is math, so it is dropped. The token is only its name, so `\smash{y}` leaves `{y}`.
        return ""

    if token == "{" or token.startswith(r"\text"):
        openers.append(token)
    elif token == "}" and openers:
        openers.pop()
    return token
