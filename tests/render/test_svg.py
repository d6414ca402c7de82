"""A published SVG runs no script, and asks no other host for anything."""

import io
import sys
from xml.etree import ElementTree

import pytest
from support import serving, succeed

from site_gen.render.safe_svg import safe_svg


def svg(inner, before=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    return f'{before}<svg {namespaces}><circle r="5"/>{inner}</svg>'.encode()


@pytest.mark.parametrize(
    "content",
    [
        svg("<script>evil()</script>"),
        svg('<s:script xmlns:s="http://www.w3.org/2000/svg"><![CDATA[evil()]]></s:script>'),
        svg('<g onload="evil()"/>'),
        svg('<a x:href=" java&#10;script:evil()"/>'),
        svg('<a><set attributeName="x:href" to="javascript:evil()"/></a>'),
        svg('<image href="https://evil.example/a.png"/>'),
        svg(r'<image x:href="\\evil.example/a.png"/>'),
        svg('<g xml:base="//evil.example/"><image href="a.png"/></g>'),
        svg('<use href="data:image/svg+xml,evil"/>'),
        svg('<g fill="url(//evil.example/a#b)"/>'),
        svg('<style>@import "https://evil.example/a.css"; g { fill: red }</style>'),
        svg(r"<style>g { fill: \75rl(https://evil.example) }</style>"),
        svg("<style>g { fill: ur<g/>l(https://evil.example) }</style>"),
        svg('<g style="mask: url(&quot;//evil.example/(a)&quot;)"/>'),
        svg('<foreignObject><iframe srcdoc="evil"/><img src="//evil.example"/></foreignObject>'),
        svg("", '<?xml-stylesheet href="https://evil.example/a.css"?>'),
        svg("&a;", '<!DOCTYPE svg [<!ENTITY a "<script>evil()</script>">]>'),
        svg("<g/>", '<!DOCTYPE svg [<!ATTLIST g onload CDATA "evil()">]>'),
        svg("<script>evil()</script><g>"),
        svg("<script>evil()</script>").decode().encode("utf-16"),
        svg("<script>evil()</script>", '<?xml version="1.0" encoding="Shift_JIS"?>'),
    ],
    ids=range(21),
)
def test_what_is_harmful_goes_and_the_picture_stays(content):
    safe = safe_svg(content)
    assert b"evil" not in safe and ElementTree.fromstring(safe)[0].attrib == {"r": "5"}


def test_harmless_pictures_keep_their_bytes():
    from matplotlib.figure import Figure

    figure, drawn = Figure(), io.BytesIO()
    axes = figure.subplots()
    axes.imshow([[1, 2]])
    axes.set_title("$x^2$", url="https://example.org")
    figure.savefig(drawn, format="svg")
    font = "<style><![CDATA[@font-face{src:url(data:font/woff2;base64,AA==)} a>b{}]]></style>"
    labels = "<foreignObject><div>A label</div></foreignObject>"
    for content in (drawn.getvalue(), svg(f"<!-- c -->{font}<use x:href='#g0'/>{labels}"), b"", b"1,2"):
        assert safe_svg(content) == content


@pytest.mark.slow
def test_the_site_has_safe_copies_and_a_download_gets_its_very_input(book, tmp_path):
    harmful = svg("<script>evil()</script>")
    book.put("entries/figures/a.SVG", harmful)
    book.put("demos/in.svg", harmful)
    book.demo("twin", "import shutil\nshutil.copy('in.svg', 'out.svg')\n", inputs=["in.svg"])
    book.entry("a", "![A](figures/a.SVG)")
    with serving(book.site) as url:
        book.configure(site_url=url)
        book.cli("build")
        succeed(sys.executable, book.site / "terms/twin.py", cwd=tmp_path)
    for address in ("figures/a.SVG", "twin-files/in.svg", "twin-files/out.svg"):
        assert (book.site / "terms" / address).read_bytes() == safe_svg(harmful)
    assert (tmp_path / "out.svg").read_bytes() == harmful
