"""Reading Colab's `# @param` comments."""

import random
from itertools import pairwise

import pytest

from site_gen.read.demos.script import parse_script


def parameters(source):
    return parse_script("demos/a.py", source.encode()).parameters


def values(parameter):
    """What Python makes of each choice's line."""
    return [eval(choice.code.partition("=")[2].strip()) for choice in parameter.choices]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('A = 0.1  # @param {type:"slider", min:0.1, max:0.5, step:0.1}', [0.1, 0.2, 0.3, 0.4, 0.5]),
        ('A = 3  # @param {"type":"slider","min":1,"max":9,"step":2}', [1, 3, 5, 7, 9]),
        ("A: int = -1 #@param { type: 'slider', min: -1, max: 1, }  # noqa: E501", [-1, 0, 1]),
        ('A = 1.0  # the rate # @param {min:1, max:2, type:"slider"}', [1.0, 2.0]),
        ('A = 0  # @param {type:"slider", min:0, max:1, step:0.5}', [0, 0.5, 1.0]),
        ('A = 2e-3  # @param {type:"slider", min:1e-3, max:3.5e-3, step:1e-3}', [0.001, 0.002, 0.003]),
        ('A = 4  # @param {type:"slider", min:1, max:5, step:2}', [1, 3, 4, 5]),
        ('A = 9  # @param {type:"slider", min:1, max:2}', [1, 2, 9]),
        ('A = "b"  # @param ["a", "b", "a"]', ["a", "b"]),
        ('A = "z"  # @param ["a", "b"] {allow-input: true}', ["z", "a", "b"]),
        ('A = "1"  # @param ["1", "2"] {type:"string"}', ["1", "2"]),
        ("Ä = 'é#'  # @param ['é#', 'a] # {b}', 'it\\'s \"so\"\\n']", ["é#", "a] # {b}", 'it\'s "so"\n']),
        ("A = 1  # @param [1, 10, -0.5]", [1, 10, -0.5]),
        ('A = 4  # @param ["4", "8"]', [4, 8]),
        ('A = True  # @param ["False", "True"] {type:"raw"}', [False, True]),
        ('A = None  # @param [1, "None", "\'word\'"] {"type":"raw"}', [1, None, "word"]),
    ],
)
def test_the_values_of_a_control(line, expected):
    [parameter] = parameters(f"import math\n{line}\n")
    assert repr(values(parameter)) == repr(expected)
    assert (parameter.line, parameter.default.code, bool(parameter.slider)) == (2, line, "slider" in line)
    assert parameter.default in parameter.choices


def test_an_assignment_that_a_formatter_wrapped():
    [parameter] = parameters('A = (\n    "a"\n)  # @param ["a", "b"]\n')
    assert (parameter.line, [choice.code for choice in parameter.choices]) == (2, ['    "a"', '    "b"'])


def test_many_values_are_thinned_evenly_around_the_written_one():
    chance = random.Random(0)
    for _ in range(200):
        high = chance.choice([11, 12, 13, 30, 1000, 10**18])
        written = chance.choice([chance.randint(0, high), 1, high - 1])
        [slider] = parameters(f'A = {written}  # @param {{type:"slider", min:0, max:{high}}}')
        kept = values(slider)
        assert len(kept) == 12 and {0, written, high} <= set(kept) and kept == sorted(set(kept))
        assert max(b - a for a, b in pairwise(kept)) <= 2 * (high // 11 + 1)
    [menu] = parameters(f"A = 20  # @param {list(range(40))}")
    assert len(menu.choices) == 12 and {0, 20, 39} <= set(values(menu))


@pytest.mark.parametrize(
    "source",
    [
        "A = 1  # @param",
        'A = "x"  # @param {type:"string", placeholder:"type: slider"}',
        'A = f()  # @param {"type":"raw"}',
        'if B:\n    A = True  #@param {type: "boolean"} with words after it',
        "A = '2020-01-01'  # @param {type:'date'}",
        'A = np.float32  # @param ["np.float32", "np.float64"] {type:"raw"}',
        'A = 1  # @param [1, "other_name"] {type:"raw"}',
        'A = "only"  # @param ["only"]',
        "# @param x the input\n# @param [in] y\ndef f(x, y):  # @param x a number\n    pass",
        '# A = 1  # @param {type:"slider", min:0, max:2}',
        'A = """\nB = 1  # @param {type:"slider", min:0, max:2}\n"""',
    ],
)
def test_what_is_no_control(source):
    assert parameters(source) == ()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('A = 1  # @param {type:"slider", min:0, max:2', "cannot be read"),
        ('A = 1  # @param {type:"slider" min:0, max:2}', "cannot be read"),
        ('A = 1  # @param type:"slider", min:0, max:2', "cannot be read"),
        ("A = 1  # @param {type:“slider”, min:0, max:2}", "cannot be read"),
        ('A = "a"  # @param ["a", "b"', "cannot be read"),
        ('A = "a"  # @param [a, b]', "quoted words"),
        ('A = "a"  # @param []', "quoted words"),
        ('A = 1  # @params {type:"slider", min:0, max:2}', "did you mean '@param'?"),
        ('A = 1  # @param {type:"slidr", min:0, max:2}', "did you mean 'slider'?"),
        ("A = 1  # @param {min:0, max:2}", "has no type"),
        ('A = 1  # @param {type:"slider", min:0, max:2, stpe:1}', "no option 'stpe'"),
        ('A = 1  # @param {type:"slider", min:0}', "a number as its max"),
        ('A = 1  # @param {type:"slider", min:0, max:1e999}', "a number as its max"),
        ('A = 1  # @param {type:"slider", min:"low", max:2}', "a number as its min"),
        ('A = 1  # @param {type:"slider", min:2, max:0}', "less than its max"),
        ('A = 1  # @param {type:"slider", min:0, max:2, step:0}', "above 0"),
        ('A = 0.1  # @param {type:"slider", min:0.1, max:0.5}', "needs a step, such as step:0.1"),
        ('A = "1"  # @param {type:"slider", min:0, max:2}', "moves a number"),
        ('A = 1 / 3  # @param {type:"slider", min:0, max:2}', "assignment of one number"),
        ('A, B = 1, 2  # @param {type:"slider", min:0, max:2}', "assignment of one number"),
        ('A = 1; B = 2  # @param {type:"slider", min:0, max:2}', "assignment of one number"),
        ("if B:\n    A = 1  # @param [1, 2]", "top-level"),
        ('A = 1\n# @param {type:"slider", min:0, max:2}', "has to follow"),
        ("A = 1  # @param [1, 2]\nA = 3  # @param [3, 4]", "A has a @param already"),
    ],
)
def test_a_form_that_gives_no_control_is_a_warning_at_its_line(source, words):
    [problem] = parse_script("demos/a.py", source.encode()).warnings
    assert words in problem.message and str(problem.place) == f"demos/a.py:{len(source.splitlines())}"
