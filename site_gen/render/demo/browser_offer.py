"""What a page tells a reader before it loads Python into her browser."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from site_gen.render.demo.showcase import Showcase
from site_gen.render.model import Settings

# A browser downloads about this many megabytes for Pyodide itself, and for the most usual packages.
PYODIDE_MB = 6
PACKAGE_MB = {"numpy": 5, "matplotlib": 11}


@dataclass(frozen=True)
class BrowserOffer:
    """Where Python would come from if a reader ran a demo in her browser, and how large it is at least."""

    host: str | None  # This is None if the site has its own copy.
    megabytes: int


def browser_offer(showcase: Showcase, settings: Settings) -> BrowserOffer | None:
    """Return the offer to run a demo in the browser, or None if the page makes none."""
    pyodide_url = settings.pyodide
    if not pyodide_url or not showcase.could_run_in_browser:
        return None

    package_names = set()
    for pin in showcase.result.pins:
        name, _, _version = pin.partition("==")
        package_names.add(name)
    package_megabytes = sum(PACKAGE_MB.get(name, 0) for name in package_names)
    return BrowserOffer(host=urlsplit(pyodide_url).hostname, megabytes=PYODIDE_MB + package_megabytes)
