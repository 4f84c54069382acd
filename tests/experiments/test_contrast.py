import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import stilo


def table(sizes, seed=0, shift=0.8, features=6):
    """Feature `x0` rises with the label, `x1` has many ties, and the rest are noise."""
    random = np.random.default_rng(seed)
    label = np.repeat(range(len(sizes)), sizes)
    values = random.normal(size=(len(label), features))
    values[:, 0] += shift * label
    values[:, 1] = values[:, 1].round() + 0.5
    return pd.DataFrame(values).add_prefix("x").assign(kind=np.array(list("abc"))[label])


def contrasted(data, **options):
    return stilo.contrast(data, "kind", **options).set_index("feature")


@pytest.mark.parametrize("sizes", [(5, 7), (30, 45)])
def test_two_labels_have_mann_and_whitneys_test_and_cliffs_delta(sizes):
    found = contrasted(data := table(sizes))
    for name, row in found.iterrows():
        higher, lower = (data[name][(data.kind == (row.higher or "a")) == side] for side in (True, False))
        assert row.p == pytest.approx(stats.mannwhitneyu(higher, lower).pvalue)
        assert row.effect == pytest.approx(np.sign(np.subtract.outer(*map(np.array, (higher, lower)))).mean())
        assert row.low < row.effect < row.high
        assert [row.a_q1, row.a_median, row.a_q3] == pytest.approx(data[name][: sizes[0]].quantile([0.25, 0.5, 0.75]))
    assert found.q.tolist() == pytest.approx(stats.false_discovery_control(found.p))


def test_three_labels_have_kruskal_and_walliss_test():
    found = contrasted(data := table((20, 12, 25)))
    assert found.p.tolist() == pytest.approx(
        [stats.kruskal(*(own for _, own in data.groupby("kind")[name])).pvalue for name in found.index]
    )
    assert (found.index[0], found.higher.iloc[0]) == ("x0", "c")


def test_the_interval_holds_the_true_effect_19_times_in_20():
    values = np.random.default_rng(0).normal(size=(40, 400)) + np.repeat([0, 1], 20)[:, None]
    found = contrasted(pd.DataFrame(values).add_prefix("x").assign(kind=np.repeat(["a", "b"], 20)))
    true = np.where(found.higher == "b", 1, -1) * (2 * stats.norm.cdf(0.5**0.5) - 1)
    assert 0.93 < ((found.low < true) & (true < found.high)).mean() < 0.98


def test_movements_are_no_further_witnesses():
    works = table((8, 8), shift=0, features=40).assign(work=[f"w{n}" for n in range(16)])
    movements = works.loc[works.index.repeat(10)]
    movements = movements.assign(x2=movements.x2 + np.tile(np.linspace(-0.01, 0.01, 10), 16))
    found = contrasted(movements)
    assert found.p.to_dict() == pytest.approx(contrasted(works).p.to_dict())
    assert (found.q.min() > 0.05, found.a_works.max()) == (True, 8)


def test_a_few_odd_works_prove_nothing():
    """SciPy's normal approximation gives 1e-11 here, though one shuffle in 3,000 would put both among the three."""
    data = table((3, 137)).assign(x2=[1.5, 1.5] + [0.5] * 138)
    assert contrasted(data).p["x2"] == pytest.approx(stats.fisher_exact([[2, 1], [0, 137]]).pvalue)


def test_within_holds_a_column_fixed():
    genre = np.repeat(["mass", "motet", "mass", "motet"], [24, 6, 6, 24])
    data = table((30, 30), shift=2).assign(genre=genre, x2=lambda rows: rows.x2 + 6 * (genre == "motet"))
    pooled, fixed = stilo.contrast(data, "kind"), stilo.contrast(data, "kind", within="genre")
    assert set(pooled.feature[pooled.q < 0.05]) == {"x0", "x2"}
    assert fixed.feature[fixed.q < 0.05].tolist() == ["x0"]
    assert "a and b differ in genre" in str(pooled.attrs["left_out"])
    assert "differ in genre" not in str(fixed.attrs["left_out"])


def test_a_complete_difference_has_an_interval_though_a_stratum_has_one_work_of_a_label():
    found = contrasted(table((6, 6), shift=20).assign(genre=list("xxxxxyxxxyyy")), within="genre").loc["x0"]
    assert (found.effect, found.high, 0 < found.low < 0.5) == (1, 1, True)


def test_labels_that_never_share_a_stratum_are_refused():
    with pytest.raises(stilo.UsageError, match="the same source"):
        stilo.contrast(table((5, 5)).assign(source=lambda rows: rows.kind), "kind", within="source")


def test_the_command_leaves_out_what_tells_the_encoder_and_draws(run, tunes, tmp_path):
    status, out, _ = run("contrast", tunes, "--target", "style", "--format", "json", "--plot", tmp_path / "plot.svg")
    rows = {row["feature"]: row for row in json.loads(out)}
    assert (status, rows["melody_up_min2"]["higher"], rows["melody_up_min2"]["jumpy_works"]) == (0, "smooth", 8)
    assert rows.keys().isdisjoint(scoring := stilo.feature_list("scoring").name)
    assert (tmp_path / "plot.svg").read_text().count('id="axes_') == 12
    assert set(stilo.contrast(tunes, "style", feature_set="scoring").feature) <= set(scoring)
    assert "Works: jumpy 4, smooth 3." in run("contrast", tunes / "manifest.csv", "--target", "style")[1]
