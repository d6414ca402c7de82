"""Which pages and files of the last site a new one can keep."""

from dataclasses import dataclass

from site_gen import addresses
from site_gen.render.model import Site
from site_gen.store import digest


@dataclass(frozen=True)
class Outputs:
    digests: dict[str, str]  # by address, of all that decides what is there

    @classmethod
    def of(cls, site: Site, frame_state: str) -> "Outputs":
        pages = {
            address: digest(page, page.html.encode(errors="replace"), site.menu, frame_state)
            for address, page in site.pages.items()
            if address != addresses.HOME  # its hand-written introduction may link anywhere
        }
        return cls(pages | {address: digest(content) for address, content in site.files.items()})

    def shared_with(self, other: "Outputs") -> set[str]:
        return {address for address, _ in self.digests.items() & other.digests.items()}
