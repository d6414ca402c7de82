"""The numbers and units of `siunitx`, as formulas."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from site_gen.latex.scan.source import Source, arguments


def _parse_pairs(pairs: str) -> dict[str, str]:
    """Return space-separated pairs as a dictionary: `kilo=k mega=M` gives `{"kilo": "k", "mega": "M"}`."""
    value_by_name = {}
    for pair in pairs.split():
        name, value = pair.split("=")
        value_by_name[name] = value
    return value_by_name


PREFIXES = _parse_pairs(
    "quecto=q ronto=r yocto=y zepto=z atto=a femto=f pico=p nano=n micro=µ milli=m centi=c deci=d deca=da "
    "deka=da hecto=h kilo=k mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y ronna=R quetta=Q "
    "kibi=Ki mebi=Mi gibi=Gi tebi=Ti pebi=Pi exbi=Ei zebi=Zi yobi=Yi"
)
# For each symbol, these are the prefixes with which it is a command too, as in \kHz. A u stands for µ.
_PREFIXES_BY_UNIT = _parse_pairs(
    "A=pnumk Hz=mkMGT mol=fpnumk V=pnumk l=hmu L=hmu g=fpnumk W=numkMG J=umk eV=mkMGT m=pnumcdk K= "
    "F=fpnum H=fpnum C=num N=mkM Pa=kMG ohm=mkM s=afpnum dB= kWh="
)


def _abbreviations() -> dict[str, str]:
    """Return the symbol of each abbreviation such as `kg`, keyed by the command's name."""
    symbol_by_unit = {"l": "L", "ohm": "Ω"}  # Any other unit is its own symbol.
    symbol_by_command = {}
    for unit, prefixes in _PREFIXES_BY_UNIT.items():
        unit_symbol = symbol_by_unit.get(unit, unit)
        symbol_by_command[unit] = unit_symbol
        for prefix in prefixes:
            prefix_symbol = "µ" if prefix == "u" else prefix
            symbol_by_command[prefix + unit] = prefix_symbol + unit_symbol
    return symbol_by_command


UNITS = _abbreviations() | _parse_pairs(
    "metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd hertz=Hz newton=N "
    "pascal=Pa joule=J watt=W coulomb=C volt=V farad=F siemens=S weber=Wb tesla=T henry=H lumen=lm "
    "lux=lx becquerel=Bq gray=Gy sievert=Sv katal=kat radian=rad steradian=sr degreeCelsius=°C celsius=°C "
    "degree=° arcminute=' arcsecond='' minute=min hour=h day=d litre=L liter=L tonne=t hectare=ha bar=bar "
    r"electronvolt=eV dalton=Da bel=B decibel=dB neper=Np angstrom=Å bit=bit byte=B percent=\% "
    "astronomicalunit=au atomicmassunit=u barn=b knot=kn mmHg=mmHg nauticalmile=M "
    r"bohr=\mathit{a}_0 clight=\mathit{c}_0 electronmass=\mathit{m}_e elementarycharge=\mathit{e} "
    r"hartree=\mathit{E}_h planckbar={\hbar}"
)
POWER_BEFORE = {"square": "2", "cubic": "3"}  # As in \square\metre.
POWER_AFTER = {"squared": "2", "cubed": "3"}  # As in \metre\squared.
POWERS = POWER_BEFORE | POWER_AFTER
MODIFIERS_BEFORE_UNIT = {*PREFIXES, *POWER_BEFORE, "per", "raiseto"}
MODIFIERS_AFTER_UNIT = {*POWER_AFTER, "tothe", "of"}
NAMES = {*UNITS, *MODIFIERS_BEFORE_UNIT, *MODIFIERS_AFTER_UNIT}
# This matches `5e-3` in `1.5e-3`, and the signs `+-`, `,` and `x`. A command is matched so that it stays
# whole.
NUMBER_PART = re.compile(r"\\[a-zA-Z]+|(?P<mantissa_end>[\d.,]\s*)?[eEdD](?P<exponent>[-+]?\d+)|\+-|[,x]")
# Without its braces, TeX would put a space after the comma.
TEX_BY_NUMBER_SIGN = {"+-": r"\pm ", ",": "{,}", "x": r"\times "}
UNIT_PART = re.compile(r"\\(?P<command>[a-zA-Z]+|.)|\S")  # This matches `\kilo`, or one character.
THIN_SPACE = r"\,"
LIST_SEPARATOR = r",\ "
RANGE_DASH = r"\text{–}"


def _number_tex(number: Source) -> str:
    r"""Return a siunitx number as TeX math: `1.5e3` gives `1.5\times 10^{3}`. The decimal mark stays."""
    return NUMBER_PART.sub(_number_part_tex, number.collapsed_text)


def _number_part_tex(part: re.Match[str]) -> str:
    r"""Return the TeX for a match of NUMBER_PART: a command, a sign such as `+-`, or an exponent."""
    text = part[0]
    is_command = text.startswith("\\")
    if is_command:
        return text
    if text in TEX_BY_NUMBER_SIGN:
        return TEX_BY_NUMBER_SIGN[text]

    exponent = int(part["exponent"])  # This drops a plus sign and leading zeros.
    power_of_ten = f"10^{{{exponent}}}"
    # The match includes the last character of any mantissa, because `1.5e3` needs \times and `e3` does not.
    if part["mantissa_end"]:
        return part["mantissa_end"] + r"\times " + power_of_ten
    return power_of_ten


def _unit_tex(unit: Source) -> str:
    r"""Return a siunitx unit as TeX math: `\kilo\metre\per\second` gives `\mathrm{km\,s^{-1}}`."""
    product = THIN_SPACE.join(factor.tex() for factor in _parse_factors(unit))
    return r"\mathrm{" + product + "}"


def _parse_factors(unit: Source) -> list["Factor"]:
    r"""Return the factors of a siunitx unit: `\kilo\metre\per\second` has the factors km and s^{-1}."""
    factors: list[Factor] = []
    next_factor = Factor()  # Modifiers such as \kilo and \per gather here until their unit comes.
    cursor = 0
    while part := UNIT_PART.search(unit.text, cursor):
        command = part["command"]
        cursor = part.end()
        if command in MODIFIERS_BEFORE_UNIT:
            argument, cursor = _read_modifier_argument(command, unit, start=cursor)
            _apply_modifier(command, argument, next_factor)
        elif command in MODIFIERS_AFTER_UNIT and factors:
            argument, cursor = _read_modifier_argument(command, unit, start=cursor)
            _apply_modifier(command, argument, factors[-1])
        elif command in UNITS:
            next_factor.symbol += UNITS[command]  # After \kilo, \metre turns "k" into "km".
            _add_factor(factors, next_factor, is_literal=False)
            next_factor = Factor()
        else:  # A plain character, or an unknown or misplaced command, is kept as literal text.
            next_factor.symbol += _literal_tex(part)
            _add_factor(factors, next_factor, is_literal=True)
            next_factor = Factor()
    return factors


def _read_modifier_argument(command: str, unit: Source, start: int) -> tuple[str, int]:
    r"""Return a modifier's argument, such as the "4" of `\tothe{4}`, and the offset in `unit` after it.

    `start` is the offset after the modifier's name. A modifier that takes no argument gives "" and `start`.
    """
    if command not in ("raiseto", "tothe", "of"):
        return "", start
    (argument,), end = arguments(unit, start, signature="{")
    return argument.collapsed_text, end


def _apply_modifier(command: str, argument: str, factor: "Factor") -> None:
    r"""Change a factor as a command such as `\kilo`, `\squared` or `\tothe{4}` says."""
    if command in PREFIXES:
        factor.symbol += PREFIXES[command]
    elif command == "per":
        factor.follows_per = True
    elif command in POWERS:
        factor.power = POWERS[command]
    elif command in ("raiseto", "tothe"):
        factor.power = argument
    elif command == "of":
        factor.symbol += "_{" + argument + "}"


def _literal_tex(part: re.Match[str]) -> str:
    """Return the TeX for a part of a unit that is no command of siunitx."""
    text = part[0]
    if text in (".", "~"):  # In siunitx, these signs separate the factors of a unit, as in kg.m.
        return THIN_SPACE
    if part["command"]:
        return text + " "  # The space keeps a letter that follows out of the command's name.
    return text


def _add_factor(factors: list["Factor"], factor: "Factor", *, is_literal: bool) -> None:
    r"""Append a factor to `factors`, or join it to the last one if either of the two is literal text.

    Factors are printed with a space between them, which literal text must not get on either side. So `k` and
    `g` are joined to kg, and `\metre`, `/` and `\second` to m/s.
    """
    if not factors or factor.follows_per:  # What follows \per is always a factor of its own.
        factors.append(factor)
    elif is_literal or factors[-1].ends_in_literal:
        factors[-1] = _join_factors(factors[-1], factor, is_literal=is_literal)
    else:
        factors.append(factor)
    factors[-1].ends_in_literal = is_literal


def _join_factors(first: "Factor", second: "Factor", *, is_literal: bool) -> "Factor":
    r"""Return two factors as one, with no space between them. `is_literal` describes the second.

    Each keeps its power, so `\metre\squared` and `/` give `m^{2}/`. Typed letters form one symbol, which
    shares a power, so `\per kg` gives `kg^{-1}`.
    """
    continues_typed_symbol = first.ends_in_literal and is_literal and second.symbol.isalpha()
    if continues_typed_symbol and not second.power:
        return replace(first, symbol=first.symbol + second.symbol)
    return replace(second, symbol=first.tex() + second.symbol)


@dataclass
class Factor:
    """One factor of a unit: a symbol and its power."""

    symbol: str = ""
    power: str = ""
    follows_per: bool = False  # \per makes the power negative.
    ends_in_literal: bool = False  # The symbol's last part was typed as text, and not as a unit's command.

    def tex(self) -> str:
        """Return the factor as TeX math, such as `m`, `m^{2}` or `s^{-1}`."""
        if not self.follows_per and not self.power:
            return self.symbol
        sign = "-" if self.follows_per else ""
        exponent = sign + (self.power or "1")
        return f"{self.symbol}^{{{exponent}}}"


def _quantity_tex(number: Source, unit: Source) -> str:
    """Return a number followed by its unit, as TeX math."""
    is_angle = unit.collapsed_text in (r"\degree", r"\arcminute", r"\arcsecond")
    space = "" if is_angle else THIN_SPACE
    return _number_tex(number) + space + _unit_tex(unit)


def _quantity_with_currency_tex(number: Source, currency: Source, unit: Source) -> str:
    r"""Return the arguments of `\SI{10}[\$]{\per\kg}` as TeX math. The currency is optional."""
    return f"{currency.collapsed_text} {_quantity_tex(number, unit)}".strip()


def _number_list_tex(numbers: Source) -> str:
    """Return numbers typed as `1;2;3` as TeX math, with commas between them."""
    return LIST_SEPARATOR.join(_number_tex(number) for number in numbers.split(";"))


def _quantity_list_tex(numbers: Source, unit: Source) -> str:
    """Return numbers typed as `1;2;3` as TeX math, each with the unit and with commas between them."""
    return LIST_SEPARATOR.join(_quantity_tex(number, unit) for number in numbers.split(";"))


def _quantity_product_tex(product: Source, unit: Source) -> str:
    """Return a product typed as `2x3` as TeX math, with the unit after each number."""
    numbers = [Source(text, product.place) for text in product.collapsed_text.split("x")]
    return r"\times ".join(_quantity_tex(number, unit) for number in numbers)


def _number_range_tex(low: Source, high: Source) -> str:
    return _number_tex(low) + RANGE_DASH + _number_tex(high)


def _quantity_range_tex(low: Source, high: Source, unit: Source) -> str:
    return _number_tex(low) + RANGE_DASH + _quantity_tex(high, unit)


def _angle_tex(angle: Source) -> str:
    """Return an angle typed as `degrees;minutes;seconds` as TeX math. Any of the three may be missing."""
    signs = (r"^\circ ", "'", "''")
    tex = ""
    for number, sign in zip(angle.split(";"), signs, strict=False):
        if number:
            tex += _number_tex(number) + sign
    return tex


# The signature of each command, and its formula from the arguments after the options.
_COMMANDS: dict[str, tuple[str, Callable[..., str]]] = {
    **dict.fromkeys(["num", "tablenum", "numproduct"], ("[{", _number_tex)),
    "numlist": ("[{", _number_list_tex),
    **dict.fromkeys(["SIlist", "qtylist"], ("[{{", _quantity_list_tex)),
    "qtyproduct": ("[{{", _quantity_product_tex),
    "ang": ("[{", _angle_tex),
    **dict.fromkeys(["si", "unit"], ("[{", _unit_tex)),
    "qty": ("[{{", _quantity_tex),
    "SI": ("[{[{", _quantity_with_currency_tex),
    "numrange": ("[{{", _number_range_tex),
    **dict.fromkeys(["SIrange", "qtyrange"], ("[{{{", _quantity_range_tex)),
}
SIGNATURES = {name: signature for name, (signature, _) in _COMMANDS.items()}


def command_tex(command: str, args: Sequence[Source]) -> str:
    """Return the TeX math for a siunitx command. The first argument holds the options, which are ignored."""
    _signature, make_tex = _COMMANDS[command]
    _options, *values = args
    return make_tex(*values)
