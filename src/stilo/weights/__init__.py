"""The analysis's fitted numbers, a file for each step. `make weights` fits them again."""

import json
from importlib import resources
from typing import Any


def fitted(step: str) -> Any:
    return json.loads(resources.files(__name__).joinpath(f"{step}.json").read_bytes())
