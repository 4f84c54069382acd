"""Every function that takes a manifest takes the same as a DataFrame."""

import pandas as pd
import pytest

import stilo

CALLS = {
    "features": lambda data, _: stilo.features(data, "fifths"),
    "windows": lambda data, _: stilo.windows(data),
    "classify": lambda data, _: stilo.classify(data),
    "duplicates": lambda data, _: stilo.duplicates(data),
    "index": lambda data, out: stilo.index(data, out),
    "sort": lambda data, out: stilo.sort(data, out).drop(columns="to"),
    "report": lambda data, out: stilo.report(data, out.with_suffix(".html")),
    "rank": lambda data, _: stilo.rank(data, "style"),
    "evaluate": lambda data, _: pd.DataFrame(stilo.evaluate(data, "style", learner="c45", folds=2).confusion),
    "extractor": lambda data, _: pd.DataFrame(stilo.FeatureExtractor("fifths").transform(data)),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_frame_gives_what_its_file_gives(name, tunes, tmp_path):
    paths = [tunes / style / f"{style}{number}.krn" for style in ("smooth", "jumpy") for number in (0, 1, 2, 2)]
    frame = pd.DataFrame({"Path": paths, "style": [p.parent.name for p in paths], "start_s": [None, 2.5] * 4})
    frame.to_csv(tmp_path / "manifest.csv", index=False)
    from_file = CALLS[name](tmp_path / "manifest.csv", tmp_path / "one")
    assert len(from_file) > 1 and ("error" not in from_file or from_file.error.isna().all())
    pd.testing.assert_frame_equal(CALLS[name](frame, tmp_path / "two"), from_file)


def test_a_frame_without_paths_is_told_so():
    assert "needs a column named path" in stilo.features(pd.DataFrame({"file": ["a.krn"]})).error[0]
