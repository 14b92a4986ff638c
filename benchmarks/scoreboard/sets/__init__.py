"""One module for each family of sets. A module here joins the scoreboard by defining `SETS`, from name to `Set`."""

from importlib import import_module
from pkgutil import iter_modules

from benchmarks.scoreboard.items import Set


def all_sets() -> dict[str, Set]:
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return {name: found for module in modules for name, found in module.SETS.items()}
