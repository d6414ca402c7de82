"""A quoted value keeps its digits and its meaning."""

import json
import random
import string
from decimal import Decimal
from fractions import Fraction

import pytest
from support import text_of

from site_gen.render.prose import quoting
from site_gen.render.prose.cited_words import is_cited
from site_gen.tex.typesetter import Typesetter, as_text


@pytest.mark.parametrize(
    ("tex", "value", "expected"),
    [
        ("@^2", -3, "{(-3)}^2"),
        ("@^2", 3, "{3}^2"),
        ("x = @", -3, "x = {-3}"),
        (r"x \le\, @ + 1", -3, r"x \le\, {-3} + 1"),
        ("x - @", -3, "x - {(-3)}"),
        (r"\alpha @", -3, r"\alpha {(-3)}"),
        ("2 @", 3, "2 {(3)}"),
        ("x^2 @", 3, "x^2 {3}"),
        (r"\frac{1}{@}", -3, r"\frac{1}{{-3}}"),
        (r"\frac{1}{2} @", -3, r"\frac{1}{2} {(-3)}"),
        (r"|w|\,@ + |x|", -3, r"|w|\,{(-3)} + |x|"),
        ("|@|", -3, "|{-3}|"),
        (r"\text{rate} @", -3, r"\text{rate} {(-3)}"),
        ("e^@", -3, "e^{-3}"),
        ("@^2", Fraction(1, 3), r"{(\tfrac{1}{3})}^2"),
        ("1/@", 2e-05, r"1/{(2\times 10^{-5})}"),
        ("@", Decimal("0.10"), "{0.10}"),
    ],
)
def test_a_value_gets_brackets_only_where_it_needs_them(tex, value, expected):
    before, after = tex.split("@")
    assert before + quoting.format_as_tex(value, "", before, after) + after == expected


def test_exact_numbers_keep_their_digits(book):
    book.demo(
        "v", "import decimal, fractions\nprice, third = decimal.Decimal('0.10'), fractions.Fraction(1, 3)"
    )
    book.entry("a", "{{ v.price }}, {{ v.third }}, {{ v.third:.2f }}")
    book.cli("build")
    assert text_of(book.page("terms/a.html").select_one(".entry-description")) == "0.10, 1/3, 0.33"


def test_what_is_not_a_number_cannot_be_quoted(book):
    book.demo(
        "v", "import decimal, numpy\na, b, c = numpy.float32('nan'), -1e999, decimal.Decimal('Infinity')"
    )
    book.entry("a", "{{ v.a }} $ {{ v.b:.2f }} ${{ v.c }}$")
    assert book.cli("build", status=1).count("which prose may not quote") == 3


FORMATTED = """
    import decimal, enum, fractions, json, numpy as np
    decimal.getcontext().rounding = decimal.ROUND_HALF_UP
    class Share(float):
        def __str__(self): return "a share"
    class Euro(float):
        def __format__(self, form): return float.__format__(self * 100, form) + " cents"
    Level, Color = enum.IntEnum("Level", "LOW HIGH"), enum.Enum("Color", "RED")
    quoted = dict(
        half=np.float16(0.615), single=np.float32(0.615), double=np.float64(0.615), long=np.longdouble(1) / 3,
        array=np.array(0.615, "f4"), date=np.datetime64("2024-03-01", "ns"), span=np.timedelta64(3, "ns"),
        dates=np.array(np.datetime64("2024-03-01")), truth=True, numpy_truth=np.True_, count=np.uint64(2**63),
        word=np.str_("word"), price=decimal.Decimal("0.125"), level=Level.HIGH, color=Color.RED,
        share=Share(0.615), euro=Euro(0.615),
    )
    globals().update(quoted)
    for name, value in quoted.items():
        for form in ("", ".2f", ".25f", ",d", ">12", ".3e", ".1%"):
            try:
                is_bare = not form and isinstance(value, np.floating | np.ndarray)
                print(json.dumps([name, form, str(value) if is_bare else format(value, form)]))
            except ValueError:
                print(json.dumps([name, form, None]))
"""


def test_a_quoted_value_is_what_the_demo_formats(book):
    result = book.result(FORMATTED)
    lines = "".join(block.printed for block in result.blocks).splitlines()
    assert len(lines) == 17 * 7
    for name, form, printed in map(json.loads, lines):
        value = result.values[name].value
        fault = quoting.format_error(value, form)
        if name == "euro" and form:
            assert "add a line" in fault
        else:
            assert (None if fault else quoting.format_as_text(value, form)) == printed, (name, form)


@pytest.mark.parametrize(
    ("fraction", "form", "expected"),
    [
        ("1/3", ".32f", "0." + "3" * 32),
        ("1/8", ".2f", "0.12"),
        ("1/3", ".2e", "3.33e-01"),
        ("9996/1000", ".2E", "1.00E+01"),
        ("1/4", "g", "0.25"),
        ("1/40000", "#.3g", "2.50e-05"),
        ("-1/3000", ".1%", "-0.0%"),
        ("-1/3000", "z.1%", "0.0%"),
        ("-10000/3", "012,.1f", "-0,003,333.3"),
        ("10000/3", "*^+12_", "*+10_000/3**"),
    ],
)
def test_a_fraction_is_formatted_as_by_newer_pythons(fraction, form, expected):
    assert quoting.format_as_text(Fraction(fraction), form) == expected


def test_a_format_does_not_change_a_number_in_math():
    assert quoting.format_as_tex(485, "x", "", "") == r"\text{1e5}"
    assert quoting.format_as_tex(Fraction(1000, 3), ",", "", "") == r"{\tfrac{1{,}000}{3}}"


@pytest.mark.parametrize(
    ("name", "whole", "partial"),
    [
        ("it is unbiased", ["is unbiased"], ["biased", "it is un"]),
        ("unbiased, not biased.", ["not biased", "unbiased,"], ["bias", "biased"]),
        ("it isn't (stable), NEVER safe", ["isn't (stable)", "it"], ["stable", "safe"]),
        ("no longer a knot tied, nicht stabil", ["tied", "knot"], ["a knot", "stabil"]),
        ("stable at first, later not stable", ["stable"], []),
        ("non-convex isn't it", ["non-convex"], ["convex", "non", "isn"]),
        ("rate=0.55 (or -0.5).", ["0.55", "rate", "(or -0.5)"], ["0.5", "55", "0"]),
        ("error 1e-3 or 1e+3 or 1,000", ["1e-3"], ["3", "1", "1e", "000"]),
        ("f(x) != 0, slope -w", ["f(x)", "!= 0", "-w"], ["= 0", "w"]),
        ("函数是非凸的SVM模型", ["函数", "非凸", "SVM"], ["凸", "VM"]),
        ("वृक्ष बड़ा", ["वृक्ष"], ["वृ", "व"]),
    ],
)
def test_a_claim_quotes_whole_words_of_a_check(name, whole, partial):
    assert [words for words in whole + partial if is_cited(name, words)] == whole


def test_part_of_a_word_supports_no_claim(book):
    book.put("demos/a.py", "print('[ok] it is unbiased')")
    book.entry("a", claims=[{"text": "It is biased.", "check": "biased"}])
    assert "whole words of one of these" in book.cli("build", status=1)


def test_a_string_in_math_keeps_its_characters():
    generator, typesetter = random.Random(0), Typesetter([])
    for _ in range(300):
        text = "".join(generator.choices(string.punctuation + "ab1 ≤é", k=6))
        [mathml] = typesetter.typeset((("x=" + quoting.format_as_tex(text, "", "x=", ""), False),))
        assert "".join(as_text(mathml).split()) == "x=" + "".join(text.split())


def test_a_claim_that_drops_a_negation_is_told_what_to_write(book):
    book.put("demos/a.py", "print('[ok] it is not stable')")
    book.entry("a", '[It is stable]{check="stable"}.')
    [problem] = book.render().problems()
    assert "write 'not stable' as its check" in problem.message


def test_a_value_keeps_its_direction_in_right_to_left_text(book):
    book.configure(theme={"name": "material", "language": "ar"})
    book.put("demos/a.py", "x = -3.5")
    book.entry("a", "القيمة {{ a.x }} هنا.")
    assert "\u2068-3.5\u2069" in book.render().files["terms/a.md"]()
