"""Learn one step of the analysis again, and replace its weights: `python -m tools.fit_analysis STEP UNPACKED DATA`.

Whatever `tools.measure_analysis` tests on is left out. A step hears with the weights of those before it in `STEPS`.
"""

import sys
from pathlib import Path

import numpy as np

from stilo import weights
from tools.hearing import cadences, choices, harmony, modality, pulse, spelling, voices, when_in_rome

STEPS = {
    "pulse": pulse.fit,
    "barring": choices.fit_barring,
    "voices": voices.fit,
    "harmony": harmony.fit,
    "cadences": cadences.fit,
    "key": choices.fit_key,
    "spelling": spelling.fit_degrees,
    "enharmonics": spelling.fit_enharmonics,
    "modality": modality.fit,
}

if __name__ == "__main__":
    step, unpacked, data = sys.argv[1], *map(Path, sys.argv[2:])
    print(f"Learning: {step}")
    other_school = [[score.path for score in when_in_rome.analysed(data)]] * (step in ("harmony", "cadences"))
    np.savez_compressed(Path(weights.__file__).with_name(f"{step}.npz"), **STEPS[step](unpacked, *other_school))
