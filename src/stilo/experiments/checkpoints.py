"""Results of finished steps on disk, so that a long run can go on after an interruption."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from stilo.batch import Batch
from stilo.files import replacing
from stilo.rows import plain
from stilo.versions import code_version

_SUFFIX = ".step.json"


class Checkpoints:
    """As a context, it clears up after itself once the whole run has succeeded."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __enter__(self) -> "Checkpoints":
        self.folder.mkdir(exist_ok=True)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            for file in self.folder.glob(f"*{_SUFFIX}"):
                file.unlink(missing_ok=True)
            with suppress(OSError):
                self.folder.rmdir()

    def map(
        self, batch: Batch, work: Callable[[Any], Any], steps: Sequence[Any], identity: bytes, doing: str
    ) -> list[Any]:
        """The results as JSON holds them. `identity` covers all that they depend on but the code."""
        run = hashlib.sha256(code_version("model/*", "learning/**/*", "experiments/*").encode() + identity).hexdigest()[
            :16
        ]
        files = [self.folder / f"{run}-{number}{_SUFFIX}" for number in range(len(steps))]
        pending = {file: step for file, step in zip(files, steps, strict=True) if not file.exists()}
        for file, result in zip(pending, batch.map(work, list(pending.values()), doing), strict=True):
            with replacing(file) as stream:
                stream.write(json.dumps(plain(result)).encode())
        return [json.loads(file.read_bytes()) for file in files]
