"""The script that readers download: the demo, with pins and what it needs to run anywhere."""

import hashlib

from site_gen import addresses
from site_gen.read.header import header_text
from site_gen.read.script import FIRST_LINES
from site_gen.render.context import Context
from site_gen.render.showcase import Showcase


def published_script(showcase: Showcase, context: Context) -> str:
    script, site_url, templates = showcase.demo.script, context.settings.url, context.templates
    lines = script.source.removesuffix("\n").split("\n")
    dropped = {n for n, line in enumerate(lines[:2], start=1) if FIRST_LINES.match(line)}  # it is UTF-8 now
    dropped.update(script.header.lines if script.header else ())
    kept = [(n, f"{line}\n") for n, line in enumerate(lines, start=1) if n not in dropped]
    before = "".join(line for n, line in kept if n <= script.prologue)
    after = "".join(line for n, line in kept if n > script.prologue)

    header = header_text(
        showcase.result.python_specifier, showcase.result.pins, script.header.tools if script.header else ""
    )
    # Without an address, readers download the script and its inputs into one folder, where they work as is.
    has_preamble = site_url or showcase.demo.readers_folder
    preamble = (
        templates.render("preamble.py.jinja", **needs(showcase, site_url)).strip() if has_preamble else ""
    )
    return "\n".join(part.strip("\n") + "\n" for part in (header, before, preamble, after) if part.strip())


def needs(showcase: Showcase, site_url: str | None) -> dict[str, object]:
    """What a demo takes for granted about its folder, which its downloads have to provide."""
    script = showcase.demo.script
    return {
        "filename": f"{showcase.name}.py",
        "inputs": [
            (each.name, addresses.url(each.address, site_url), hashlib.sha256(each.content).hexdigest())
            for each in showcase.inputs
            if site_url
        ],
        "folder": showcase.demo.readers_folder,
        "has_helpers": any(path.endswith(".py") for path in showcase.demo.inputs),
        "uses_file": "__file__" in script.source,
        "uses_argv": "argv" in script.source or "argparse" in script.imports,
        "starts_workers": bool({"multiprocessing", "concurrent"} & script.imports.keys()),
    }
