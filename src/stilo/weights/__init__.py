"""What the analysis has learned, a file for each step. `make weights` learns it again."""

from functools import cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray

Weights = dict[str, NDArray[np.float32]]


@cache
def fitted(step: str) -> Weights:
    with resources.files(__name__).joinpath(f"{step}.npz").open("rb") as file:
        return {name: values.astype(np.float32) for name, values in np.load(file).items()}
