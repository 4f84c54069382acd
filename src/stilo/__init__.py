"""Stilo tells the genre, period, composer and scoring of classical music from a score or MIDI file, and shows why.

>>> import stilo
>>> stilo.classify("examples/victimae-paschali.krn").genre
'chant'
"""

from importlib import import_module
from typing import Any, NoReturn

import lazy_loader

from stilo.display import Displayable
from stilo.errors import MissingExtra

# The public names are in __init__.pyi. Each is imported when it is first used, so `import stilo` is instant.
_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


Displayable.to_html = lambda value: import_module("stilo.pages.notebook").html(value)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    try:
        return _import(name)
    except MissingExtra as error:
        advice = str(error)

    # Without its extra a name fails only when it is called, so that help(stilo) and the like still work.
    def missing(*_: Any, **__: Any) -> NoReturn:
        raise MissingExtra(advice)

    missing.__name__, missing.__doc__ = name, advice
    return missing
