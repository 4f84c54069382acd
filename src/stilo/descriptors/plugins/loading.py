"""Running a user's file of features, and importing the packages that offer some."""

import logging
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from stilo.descriptors.plugins import cause_of, is_users
from stilo.errors import UsageError

ENTRY_POINTS = "stilo.features"
_folders: list[str] = []
_helpers: set[str] = set()
"""The folders of the files that were run, the latest first, and the modules that those imported from there."""
_installed: set[str] = set()


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file that declares features, as `--plugin` does. It may import the files beside it.

    Args:
        path: The file. Like any program, it can do whatever you can, so load only what you trust.

    Example:
        >>> stilo.load_plugin("docs/leaps.py")
        >>> stilo.feature_list("plugins").name.tolist()
        ['wide_leaps']
    """
    if not (file := Path(path).resolve()).is_file():
        raise UsageError(f"{path}: there is no such plug-in file")
    root = next(folder for folder in file.parents if not (folder / "__init__.py").is_file())
    # Libraries come first. But two plug-ins may each have a helpers.py, and one that is loaded again may have changed.
    _folders[:] = dict.fromkeys([str(root), *_folders])
    sys.path[:] = [folder for folder in sys.path if folder not in _folders or folder == sys.path[0]] + _folders
    for name in [name for name in _helpers if _lies_in(root, name)]:
        sys.modules.pop(name, None)
    before = set(sys.modules)
    try:
        if root != file.parent:
            import_module(".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"))
        else:  # Under its own name, a file such as features.py or music.py could hide a library.
            module = ModuleType(f"plugin_{re.sub('[^A-Za-z0-9]', '_', file.stem)}")
            module.__file__, sys.modules[module.__name__] = str(file), module
            exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
    except Exception as error:
        raise UsageError(f"the plug-in {path} cannot be loaded: {cause_of(error, str(file))}") from error
    finally:
        _helpers.update(name for name in sys.modules.keys() - before if is_users(sys.modules[name]))


def _lies_in(folder: Path, module: str) -> bool:
    return any((folder / (module.partition(".")[0] + ending)).exists() for ending in ("", ".py"))


def load_installed(declared: dict[str, Any]) -> None:
    """Import the packages that offer features, once. What the user declared in this run stands above theirs."""
    if ENTRY_POINTS in _installed:
        return
    from importlib.metadata import entry_points

    _installed.add(ENTRY_POINTS)
    before = dict(declared)
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            point.load()
        except Exception as error:
            logging.getLogger("stilo").warning(
                "Going on without the features of %s: %s", point.value, cause_of(error, "")
            )
    declared.update(before)
