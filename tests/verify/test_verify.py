"""`verify` finds what a reader would not get."""

import io

import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from site_gen.verify.pictures import look_alike
from site_gen.verify.printed import lines_by_block

PLOT = "import matplotlib.pyplot as plt, numpy as np\n# %% Draw\nplt.plot(np.random.rand(20))\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "words"),
    [
        (PLOT, "script draws another figure"),
        (PLOT + "plt.show()", "notebook draws another figure"),
        (
            "import matplotlib.pyplot as plt\nfor name in set('abcdef'):\n"
            "    plt.plot([ord(name) - 90, 0])\n    plt.ylim(0, 15)\n    plt.show()",
            "script draws another figure",
        ),
        (PLOT + "plt.savefig('a.svg')", "script draws another figure"),
        ("import time\nprint(time.strftime('%F', time.localtime(1700000000)))", "time zone"),
        (
            "import glob\nfor name in 'ab':\n    open(name + '.txt', 'w')\nprint(glob.glob('*.txt')[0])",
            "order",
        ),
        (
            "import random\nN = 0  # @param [0, 1] {type:'raw'}\nprint(N * random.random())",
            "with N = 1 prints",
        ),
    ],
)
def test_what_depends_on_the_run_or_the_machine_is_found(book, source, words):
    book.demo("a", source)
    assert words in book.cli("verify", status=1)


@pytest.mark.slow
def test_a_figure_may_vary_and_a_slider_may_end_in_an_error(book):
    source = "N = 1  # @param [0, 1] {type:'raw'}\n1 / N\n" + PLOT + "plt.savefig('a.png')\n"
    book.demo(
        "a", source + "# %% Steady\nplt.figure().gca().plot([1, 2])\nplt.savefig('b.svg')", varies="Draw"
    )
    book.cli("verify")


def picture(height=0.5, **settings):
    with rc_context(settings):
        axes = Figure().add_subplot(title="Gradient descent", xlabel="feature $x_1$")
        axes.plot([0, 1], [0, 1])
        axes.plot([0.2], [height], "o", alpha=0.3)
        axes.figure.savefig(png := io.BytesIO())
    return png.getvalue()


def test_pictures_may_differ_in_their_fonts_but_not_in_one_faint_point():
    assert look_alike(picture(), picture(**{"text.hinting": "none"}))
    assert not look_alike(picture(), picture(height=0.55))


def test_output_is_divided_around_a_long_log_that_varies():
    log = [f"step {step % 7}" for step in range(50_000)]
    printed = "\n".join(["start", *log, "step 1", "[ok] it falls", "step 1", "end", "wrong", "last\n"])
    on_page = ["start\n", "step 1\n[ok] it falls\n", "step 1\nend\n", "right\n", "last\n"]
    assert list(lines_by_block(printed, on_page, [False, True, False, False, False]).values()) == [
        ["start"],
        [*log, "step 1", "[ok] it falls"],
        ["step 1", "end"],
        ["wrong"],
        ["last"],
    ]
