"""Values that a notebook can show."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayable:
    """The pages lie above every such value, so `import stilo` says how they are drawn."""

    to_html: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Displayable.to_html(self)
