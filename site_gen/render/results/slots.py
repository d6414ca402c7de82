"""The slots of a demo: the places on its pages whose content depends on the run that is shown.

A slot is an element with the attribute `data-swap`. `templates/run.html` renders an element of the same name
for any run, and `assets/demo/slots.js` moves the content of that one into the slot.
"""

from dataclasses import dataclass

from markupsafe import Markup

from site_gen.cache import hash_of
from site_gen.render.prose import quoting
from site_gen.run.checks import Check
from site_gen.run.result import Quotable

Position = tuple[int, int]  # The index of a section, and of one item that it shows.


@dataclass(frozen=True)
class Quotation:
    """One way in which the texts quote a variable."""

    variable: str
    form: str  # A format spec, such as ".2f".
    tex_around: tuple[str, str] | None = None  # In a formula, the TeX before the value and after it.

    @property
    def format_spec(self) -> str:
        """The field `form`. Renaming that field would change `slot`, which hashes the fields' names too."""
        return self.form

    @property
    def slot(self) -> str:
        """The name of the slot that shows this quotation."""
        return f"value-{hash_of(self)[:8]}"

    def text(self, value: Quotable | None) -> str | None:
        """Return a value as text in this quotation's format.

        The result is None if there is no value, or if the format does not fit it.
        """
        if value is None:
            return None
        try:
            return quoting.format_as_text(value, self.format_spec)
        except (ValueError, OverflowError):
            return None

    def html(self, value: Quotable | None) -> str | None:
        """Return a value as text in this quotation's format, or as MathML if it is quoted in a formula.

        The result is None if there is no value, or if the format does not fit it.
        """
        if value is None:
            return None
        text = self.text(value)
        if text is None:
            return None
        if not self.tex_around:  # The value is quoted outside formulas.
            return text
        tex_before, tex_after = self.tex_around
        mathml = quoting.format_as_mathml(value, self.format_spec, before=tex_before, after=tex_after)
        return Markup(mathml)


@dataclass(frozen=True)
class Slots:
    """All slots of one demo in one language. They are the same for every run."""

    controls: dict[str, Position]  # On the demo's page, each parameter's control stands below this item.
    pictures: list[Position]
    main_figure: Position | None
    main_picture: Position | None
    tables: list[str]  # The texts show the CSV files at these paths.
    quotations: list[Quotation]
    last_lines: dict[str, int]  # No statement below this line assigns the quoted variable of this name.
    claims: dict[str, Check]  # The check that each claim cites in the default run, keyed by the cited words.
    checks: list[Check]  # An entry names these checks of the default run.


def check_slot(check: Check) -> str:
    """Return the name that the slots of a check start with, which does not give a hidden check away."""
    return f"check-{hash_of(check.name)[:8]}"
