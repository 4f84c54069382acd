"""A corpus's manifest with its labels corrected and its pieces named."""

from pathlib import Path

import pandas as pd

from tools.work_names import names

CORRECTIONS = Path(__file__).with_name("corrections.csv")


def read(path: str | Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8")


def corrected(rows: pd.DataFrame) -> pd.DataFrame:
    """A copy with the model-labelled corrections applied, to those of their paths and targets that it has."""
    rows = rows.copy()
    for target, listed in read(CORRECTIONS).groupby("target"):
        if target in rows:
            labels = dict(zip(listed.path, listed.label, strict=True))
            rows[target] = [labels.get(path, label) for path, label in zip(rows.path, rows[target], strict=True)]
    return rows


def catalogue(manifest_path: str | Path) -> pd.DataFrame:
    """The manifest's rows in order, corrected, each with a `name` such as "Chopin: Mazurka, op. 17 no. 4"."""
    rows = corrected(read(manifest_path))
    return rows.assign(name=names(rows))
