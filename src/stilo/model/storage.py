"""Model files: a zip of JSON and NumPy arrays. Nothing in one is ever run, so it is safe to open from a stranger."""

import io
import json
import logging
import os
import zipfile
from dataclasses import fields, is_dataclass, replace
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from stilo import limits
from stilo.descriptors.declaration import DECLARED
from stilo.descriptors.plugins import source_digest
from stilo.errors import ReadError, UsageError, too_new
from stilo.files import is_path, read_bytes, replacing
from stilo.model import Model
from stilo.model.bayes import BayesNetwork, Gaussians
from stilo.model.calibration import Calibration
from stilo.model.ensemble import Ensemble, KernelMachine, Network, Space
from stilo.model.exemplars import Exemplars
from stilo.model.familiarity import Familiarity, OtherMusic
from stilo.model.predictor import Certain, TwoStage
from stilo.model.resemblance import Resemblance, StyleSpace
from stilo.model.scaling import Scaler
from stilo.model.svm import Kernel, SupportVectors
from stilo.model.trees import Trees
from stilo.model.vocabulary import Vocabulary
from stilo.performance.windows import Windowing
from stilo.versions import analysis_version

FORMAT_VERSION = 2
BUILTIN = "builtin"

_STORED_AS = {"Exemplars": "Memory", "exemplars": "memory"}
"""The names that the format has for a class and a field."""
_CLASSES = (
    Model, Calibration, Exemplars, Familiarity, Windowing, Scaler, Ensemble, Network, KernelMachine, Space,
    SupportVectors, Kernel, Gaussians, Trees, BayesNetwork, TwoStage, Certain, Vocabulary, OtherMusic, Resemblance,
    StyleSpace,
)  # fmt: skip
KINDS: dict[str, Any] = {_STORED_AS.get(kind.__name__, kind.__name__): kind for kind in _CLASSES}
"""The only classes that a file can name."""


def save(model: Model, path: str | os.PathLike[str]) -> None:
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:

        def write(name: str, data: bytes, *, shrinks: bool = True) -> None:
            # A fixed date makes the same model the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED)

        def encode(value: Any, name: str) -> Any:
            if isinstance(value, np.ndarray):
                np.save(buffer := io.BytesIO(), value, allow_pickle=False)
                dense = value.dtype == np.float16 and np.count_nonzero(value) >= 0.9 * value.size
                write(f"{name}.npy", buffer.getvalue(), shrinks=not dense)
                return {"array": f"{name}.npy"}
            if is_dataclass(value):
                stored = [member.name for member in fields(value) if member.metadata.get("stored", True)]
                members = {_STORED_AS.get(m, m): encode(getattr(value, m), f"{name}/{m}") for m in stored}
                return {"kind": _STORED_AS.get(type(value).__name__, type(value).__name__), "fields": members}
            if isinstance(value, tuple):
                return [encode(item, f"{name}/{index}") for index, item in enumerate(value)]
            return {"mapping": value} if isinstance(value, dict) else value

        document = {"format": "stilo-model", "version": FORMAT_VERSION, "model": encode(model, "model")}
        write("model.json", json.dumps(document, indent=1).encode())


def load(source: Model | str | os.PathLike[str] | None = None) -> Model:
    """Open a model file, or the model that ships with Stilo.

    A model file is a zip of JSON and NumPy arrays. Nothing in it is run, so it is safe to open from a stranger.

    Args:
        source: A file that `Model.save` wrote. By default, or as `"builtin"`, Stilo's own. A `Model` is passed through.

    Returns:
        The `Model`.

    Raises:
        ReadError: The file is missing, damaged, no model, or in the format of a newer release.

    Example:
        >>> stilo.load().targets
        ('genre', 'period', 'composer', 'scoring')
    """
    if isinstance(source, Model):
        return source
    return _builtin() if source is None or source == BUILTIN else _parse(read_bytes(source), os.fspath(source))


def for_music(source: Any, *, recognise: bool = True) -> Model:
    """The model, ready to measure pieces with the features as they are now declared. It never loads code for that."""
    model, log = load(source), logging.getLogger("stilo")
    model = replace(model, recognition=model.recognition and recognise)
    try:
        model.job  # noqa: B018
    except UsageError as error:
        raise UsageError(f"this model needs more than a piece's usual features: {error}") from None
    for name, then in model.about.get("plugins", {}).items():
        if then and source_digest(DECLARED[name].compute) not in ("", then):
            log.warning("The feature %s has changed since this model learned it. Train it again.", name)
    if is_path(source) and source != BUILTIN and model.analysis not in (None, analysis_version()):
        log.warning("%s was trained with another version of the analysis. Training it again may improve it.", source)
    return model


@cache
def _builtin() -> Model:
    return replace(_parse(resources.files("stilo").joinpath("builtin.stilo").read_bytes(), BUILTIN), recognition=True)


def _parse(data: bytes, name: str) -> Model:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check(sum(member.file_size for member in archive.infolist()), 4 * limits.BYTES, "unpacked bytes")
            document = json.loads(archive.read("model.json"))
            if document["version"] > FORMAT_VERSION:
                raise ReadError(too_new(document["version"], FORMAT_VERSION))
            model: Model = _decode(document["model"], archive)
        model.judge(np.zeros((1, len(model.features))), [""])  # Parts that do not fit together fail here, not later.
        return model
    except ReadError as error:
        raise ReadError(f"{name}: {error}") from None
    except Exception as error:  # Damage can show as almost any exception.
        raise ReadError(f"{name}: not a Stilo model, or a damaged one ({type(error).__name__}: {error})") from None


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, archive) for item in value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        array = np.load(io.BytesIO(archive.read(value["array"])), allow_pickle=False)
        return array.astype(np.float32) if array.dtype == np.float16 else array
    if "mapping" in value:
        return value["mapping"]
    own = {stored: name for name, stored in _STORED_AS.items()}
    return KINDS[value["kind"]](
        **{own.get(name, name): _decode(part, archive) for name, part in value["fields"].items()}
    )
