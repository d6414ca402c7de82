"""The numbers and units of `siunitx`, as formulas."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from site_gen.latex.scan.source import Source, arguments


def _table(pairs: str) -> dict[str, str]:
    """Return the dictionary for space-separated `name=value` pairs."""
    return dict(pair.split("=") for pair in pairs.split())


PREFIXES = _table(
    "quecto=q ronto=r yocto=y zepto=z atto=a femto=f pico=p nano=n micro=µ milli=m centi=c deci=d deca=da "
    "deka=da hecto=h kilo=k mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y ronna=R quetta=Q "
    "kibi=Ki mebi=Mi gibi=Gi tebi=Ti pebi=Pi exbi=Ei zebi=Zi yobi=Yi"
)
# For each symbol, these are the prefixes with which it is a command too, as in \kHz. A u stands for µ.
_ABBREVIATED = _table(
    "A=pnumk Hz=mkMGT mol=fpnumk V=pnumk l=hmu L=hmu g=fpnumk W=numkMG J=umk eV=mkMGT m=pnumcdk K= "
    "F=fpnum H=fpnum C=num N=mkM Pa=kMG ohm=mkM s=afpnum dB= kWh="
)


def _abbreviations() -> dict[str, str]:
    """Return the symbol of each abbreviation such as `kg`, keyed by the command's name."""
    symbols = {}
    for name, prefixes in _ABBREVIATED.items():
        symbol = {"l": "L", "ohm": "Ω"}.get(name, name)
        for prefix in ("", *prefixes):
            symbols[prefix + name] = prefix.replace("u", "µ") + symbol
    return symbols


UNITS = _abbreviations() | _table(
    "metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd hertz=Hz newton=N "
    "pascal=Pa joule=J watt=W coulomb=C volt=V farad=F siemens=S weber=Wb tesla=T henry=H lumen=lm "
    "lux=lx becquerel=Bq gray=Gy sievert=Sv katal=kat radian=rad steradian=sr degreeCelsius=°C celsius=°C "
    "degree=° arcminute=' arcsecond='' minute=min hour=h day=d litre=L liter=L tonne=t hectare=ha bar=bar "
    r"electronvolt=eV dalton=Da bel=B decibel=dB neper=Np angstrom=Å bit=bit byte=B percent=\% "
    "astronomicalunit=au atomicmassunit=u barn=b knot=kn mmHg=mmHg nauticalmile=M "
    r"bohr=\mathit{a}_0 clight=\mathit{c}_0 electronmass=\mathit{m}_e elementarycharge=\mathit{e} "
    r"hartree=\mathit{E}_h planckbar={\hbar}"
)
POWER_BEFORE, POWER_AFTER = _table("square=2 cubic=3"), _table("squared=2 cubed=3")
NAMES = {*PREFIXES, *UNITS, *POWER_BEFORE, *POWER_AFTER, "per", "tothe", "raiseto", "of"}
NUMBER_PART = re.compile(r"\\[a-zA-Z]+|(?P<mantissa>[\d.,]\s*)?[eEdD](?P<exponent>[-+]?\d+)|\+-|[,x]")
UNIT_PART = re.compile(r"\\(?P<command>[a-zA-Z]+|.)|\S")


def number(typed: Source) -> str:
    """Return a siunitx number as TeX math. The decimal mark stays as it was typed."""

    def part(match: re.Match[str]) -> str:
        if not match["exponent"]:
            return {"+-": r"\pm ", ",": "{,}", "x": r"\times "}.get(match[0], match[0])
        factor = rf"{match['mantissa']}\times " if match["mantissa"] else ""
        return f"{factor}10^{{{int(match['exponent'])}}}"

    return NUMBER_PART.sub(part, typed.word)


def unit(typed: Source) -> str:
    """Return a siunitx unit as TeX math.

    Literal text is kept, as are unknown commands, which the typesetter rejects.
    """
    factors: list[Factor] = []
    upcoming = Factor()  # Prefixes and powers stand before the unit that they belong to.
    follows_literal = False
    cursor = 0
    while part := UNIT_PART.search(typed.text, cursor):
        name, cursor = part["command"], part.end()
        if name in PREFIXES:
            upcoming.symbol += PREFIXES[name]
        elif name == "per":
            upcoming.sign = "-"
        elif name in POWER_BEFORE:
            upcoming.power = POWER_BEFORE[name]
        elif name == "raiseto":
            (power,), cursor = arguments(typed, cursor, "{")
            upcoming.power = power.word
        elif name in POWER_AFTER and factors:
            factors[-1].power = POWER_AFTER[name]
        elif name == "tothe" and factors:
            (power,), cursor = arguments(typed, cursor, "{")
            factors[-1].power = power.word
        elif name == "of" and factors:
            (subscript,), cursor = arguments(typed, cursor, "{")
            factors[-1].symbol += f"_{{{subscript.word}}}"
        else:
            is_literal = name not in UNITS
            upcoming.symbol += _literal(part) if is_literal else UNITS[name]
            _add_factor(factors, upcoming, joins_last=is_literal or follows_literal)
            upcoming = Factor()
            follows_literal = is_literal
    return r"\mathrm{" + r"\,".join(factor.tex() for factor in factors) + "}"


def _literal(part: re.Match[str]) -> str:
    """Return the TeX for a part of a unit that is no command of siunitx."""
    if part[0] in ".~":
        return r"\,"
    return f"{part[0]} " if part["command"] else part[0]


def _add_factor(factors: list["Factor"], factor: "Factor", joins_last: bool) -> None:
    """Append a factor, or join its symbol to the last one if `joins_last` and its power is not negative."""
    if joins_last and factors and not factor.sign:
        factors[-1].symbol += factor.symbol
    else:
        factors.append(factor)


@dataclass
class Factor:
    """One factor of a unit: a symbol, and the sign and size of its power."""

    symbol: str = ""
    sign: str = ""
    power: str = ""

    def tex(self) -> str:
        if not self.sign and not self.power:
            return self.symbol
        return f"{self.symbol}^{{{self.sign}{self.power or 1}}}"


def quantity(value: Source, of: Source) -> str:
    """Return a number followed by the unit `of`, as TeX math."""
    is_angle = of.word in (r"\degree", r"\arcminute", r"\arcsecond")
    space = "" if is_angle else r"\,"
    return number(value) + space + unit(of)


def _angle(typed: Source) -> str:
    """Return an angle typed as `degrees;minutes;seconds` as TeX math."""
    parts = zip(typed.split(";"), (r"^\circ ", "'", "''"), strict=False)
    return "".join(number(part) + mark for part, mark in parts if part)


# The signature of each command, and its formula from the arguments after the options.
_COMMANDS: dict[str, tuple[str, Callable[..., str]]] = {
    **dict.fromkeys(["num", "tablenum", "numproduct"], ("[{", number)),
    "numlist": ("[{", lambda values: r",\ ".join(map(number, values.split(";")))),
    **dict.fromkeys(
        ["SIlist", "qtylist"],
        ("[{{", lambda values, of: r",\ ".join(quantity(v, of) for v in values.split(";"))),
    ),
    "qtyproduct": (
        "[{{",
        lambda values, of: r"\times ".join(quantity(of.rewritten(v), of) for v in values.word.split("x")),
    ),
    "ang": ("[{", _angle),
    **dict.fromkeys(["si", "unit"], ("[{", unit)),
    "qty": ("[{{", quantity),
    "SI": ("[{[{", lambda value, currency, of: f"{currency.word} {quantity(value, of)}".strip()),
    "numrange": ("[{{", lambda low, high: rf"{number(low)}\text{{–}}{number(high)}"),
    **dict.fromkeys(
        ["SIrange", "qtyrange"],
        ("[{{{", lambda low, high, of: rf"{number(low)}\text{{–}}{quantity(high, of)}"),
    ),
}
SIGNATURES = {name: signature for name, (signature, _) in _COMMANDS.items()}


def formula(command: str, args: Sequence[Source]) -> str:
    """Return the TeX math for a siunitx command. The first argument holds the options, which are ignored."""
    _, make_formula = _COMMANDS[command]
    return make_formula(*args[1:])
