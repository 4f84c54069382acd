import pytest

import stilo
from stilo.descriptors import SETS
from stilo.descriptors.selection import select


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ("fifths", "rlofcog rlofcog-adeviation"),
        ("upbeat, Fifths,upbeat", "upbeat rlofcog rlofcog-adeviation"),
        ("rpcf1*", "rpcf1 rpcf10 rpcf11"),
        ("polyphony,-max-polyph", "avg-polyph stddev-polyph"),
        (["rpcf1*", "-rpcf1?", "ivox"], "rpcf1 Ivox"),
        ("fifths,-frederico,rlofcog", "rlofcog"),
    ],
)
def test_names_categories_patterns_and_exclusions(asked, names):
    assert select(asked) == tuple(names.split())


def test_sets():
    unscored = tuple(name for name, feature in SETS["portable"].items() if feature.category != "scoring")
    assert select("portable,-scoring") == select("-scoring", default="portable") == unscored
    assert len(unscored) == 1620 - 34
    assert select("buzzanca,-*_sd,-window,pedal_lift*", windows=True) == ("pedal_lift_mean", "pedal_lift_sd")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("portabel", "did you mean 'portable'"),
        ("all,-scorng", "'scoring'"),
        ("fifths,-rlof*", "leaves no"),
        ("rich", "no set"),
    ],
)
def test_a_wrong_choice_is_named(asked, cause):
    with pytest.raises(stilo.UsageError, match=cause):
        select(asked)


def test_a_table_is_chosen_from_alike_with_its_own_columns(tunes):
    table = stilo.features(tunes, "frederico", target="style").assign(year=[1800, 1900] * 8)
    assert set(stilo.rank(table, "style", feature_set="fifths,year").feature) == {*select("fifths"), "year"}
    with pytest.raises(stilo.UsageError, match="upbeat"):
        stilo.rank(table, "style", feature_set="frederico,upbeat")


def test_pieces_that_agree_in_a_few_features_are_not_taken_for_copies(tunes):
    few, many = (stilo.evaluate(tunes, "style", learner="c45", feature_set=name) for name in ("scoring", "all"))
    assert len(set(few.group)) == len(set(many.group)) > 12


def test_exclusions_and_windows(tunes):
    table = stilo.windows(tunes, target="style")
    assert len(stilo.rank(table, "style", feature_set="-note_count")) == 10
    assert len(stilo.rank(table, "style", feature_set="columns,-*_sd")) == 6
    cut = stilo.Windowing("rich")
    assert (
        stilo.evaluate(tunes, "style", learner="naive-bayes", windows=cut, feature_set="key_*").details["features"] == 2
    )
