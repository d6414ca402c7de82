"""A quoted value keeps its digits and its meaning."""

from decimal import Decimal
from fractions import Fraction

import pytest
from support import text_of

from site_gen.render import quoting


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
    assert before + quoting.in_tex(value, "", before, after) + after == expected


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
