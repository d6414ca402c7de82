"""`site-gen build`: one at a time, and not at all if nothing has changed."""

from site_gen.publish.order import Order
from site_gen.publish.stamp import Stamp
from site_gen.run.interpreter import Interpreter, state_of_tool
from site_gen.run.launchers import LAUNCHERS, PYPLOT, Recipe
from site_gen.run.worker.protocol import USES_LINUX
from site_gen.store import Store


def build(order: Order, keeps_edited_site: bool = False) -> Stamp:
    """With `keeps_edited_site`, a site that was changed after its build stays as it is."""
    with order.lock():
        stamps = Store(order.folder, edition=f"{state_of_tool()} {order.site_dir}")
        stamp: Stamp | None = None if order.scheduler or order.refresh_network else stamps.get("stamp")
        if stamp and stamp.sources_hold(order.root) and stamp.site_holds(keeps_edited_site):
            return stamp
        if not order.scheduler and USES_LINUX:
            LAUNCHERS.warm(Recipe(Interpreter.of_builder(), PYPLOT))  # It does its imports while we do ours.
        from site_gen.publish.rebuild import rebuild  # This brings MkDocs and all the steps.

        return rebuild(order, stamps)
