"""No input crashes a parser, or makes it need much time or memory. Each runs under caps on both."""

import resource
import subprocess
import sys
from pathlib import Path

import pytest
from parsers import PARSERS

from site_gen.tex.macros import parse_macros
from site_gen.tex.typesetter import TexError, Typesetter

# Each is a start, a part that is repeated to 200,000 characters, and an end. All once took minutes.
FOUND = {
    "prose": [
        *(("", opening, "") for opening in (r"\( ", "\\[ \n", "\\begin{equation}\n", "[[a|", "$x$\n")),
        ("{{ a.v", " ", "x"),
        ("{{ a.v:", " ", "x"),
        ("[@a b", " ", "x]"),
        ("[^a]: note\n\n", "[^ab", ""),
        ("", "`a\nb` ", ""),
        ("", r"[a](b\_c) ", ""),
    ],
    "yaml": [('a: "', r"\t", '"')],
    "tex": [("", "{", ""), ("", r"\text{$", "")],
    "macros": [("", "\\def\\a{\n", ""), (r"\newcommand\a", " ", "x")],
    "bibtex": [('@misc{a, title="', "{a}", '"}')],
    "suggestions": [("", "abcdefghijklmnopqrstuvwxyz" * 5 + "".join(map(chr, range(0x4E00, 0x4F00))), "")],
}


def run_capped(code):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (40, 40))
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    command = [sys.executable, "-c", f"from parsers import *\n{code}"]
    done = subprocess.run(
        command, cwd=Path(__file__).parent.parent, preexec_fn=cap, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-300:] + done.stderr[-2000:]


@pytest.mark.slow
@pytest.mark.parametrize("name", PARSERS)
def test_generated_input(name):
    run_capped(f"fuzz({name!r}, seed=1, rounds=15)")


@pytest.mark.slow
@pytest.mark.parametrize("name", FOUND)
def test_what_fuzzing_found(name):
    read = f"PARSERS[{name!r}][0](start + part * (200_000 // len(part)) + end)"
    run_capped(f"for start, part, end in {FOUND[name]!r}: print(ascii(part), flush=True); {read}")


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        (r"\grow x", "longer than"),
        (r"\def\a#1{\a{#1#1}}\a x", "longer than"),
        (r"\twice{" * 40 + "x" + "}" * 40, "over 1,000 times|longer than"),
        (r"\loop", "use itself"),
        (r"\let\a\twice", "define it in"),
        ("{" * 7000, "nested"),
        (r"\sqrt" * 1000 + " x", "nested"),
        ("[0, 1[" * 30, "never closed"),
        (r"\langle x" * 60, "never closed"),
    ],
    ids=range(9),
)
def test_a_formula_that_math_core_would_not_survive_is_refused(tex, reason):
    macros = parse_macros(r"\def\grow#1{\grow{#1#1}} \def\twice#1{#1#1} \def\loop{\loop}", [])
    with pytest.raises(TexError, match=reason):
        Typesetter(macros).typeset(((tex, False),))
