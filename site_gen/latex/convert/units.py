"""The numbers and units of `siunitx`, as formulas."""

import re
from collections.abc import Callable, Sequence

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
UNITS = {
    prefix + symbol: prefix.replace("u", "µ") + {"l": "L", "ohm": "Ω"}.get(symbol, symbol)
    for symbol, prefixes in _ABBREVIATED.items()
    for prefix in ("", *prefixes)
} | _table(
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
    factors: list[list[str]] = []  # Each factor is a symbol, and the sign and size of its power.
    prefix = sign = power = ""
    cursor, is_literal = 0, False
    while part := UNIT_PART.search(typed.text, cursor):
        name, cursor = part["command"], part.end()
        if name in PREFIXES:
            prefix += PREFIXES[name]
        elif name == "per":
            sign = "-"
        elif name in POWER_BEFORE:
            power = POWER_BEFORE[name]
        elif name in POWER_AFTER and factors:
            factors[-1][2] = POWER_AFTER[name]
        elif name == "raiseto" or (name in ("tothe", "of") and factors):
            (given,), cursor = arguments(typed, cursor, "{")
            if name == "raiseto":
                power = given.word
            elif name == "of":
                factors[-1][0] += f"_{{{given.word}}}"
            else:
                factors[-1][2] = given.word
        else:
            literal = r"\," if part[0] in ".~" else part[0] + " " * bool(name)
            symbol = prefix + UNITS.get(name, literal)
            if factors and not sign and (is_literal or name not in UNITS):
                factors[-1][0] += symbol
            else:
                factors.append([symbol, sign, power])
            prefix = sign = power = ""
            is_literal = name not in UNITS
    powers = (f"{base}^{{{sign}{size or 1}}}" if sign or size else base for base, sign, size in factors)
    return r"\mathrm{" + r"\,".join(powers) + "}"


def quantity(value: Source, of: Source) -> str:
    """Return a number followed by the unit `of`, as TeX math."""
    return number(value) + r"\," * (of.word not in (r"\degree", r"\arcminute", r"\arcsecond")) + unit(of)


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
    return _COMMANDS[command][1](*args[1:])
