import numpy as np
import pytest

from stilo.analysis.turns import HASH_BITS, KINDS
from stilo.model.vocabulary import Vocabulary

SECOND = 1 << HASH_BITS
VOCABULARY = Vocabulary(
    keys=np.uint32([5, 9, SECOND + 5]),
    judged=np.array([False, True, True]),
    levels=np.int8([[2, 0], [0, 2], [1, -1]]),
    unit=np.float32([1, 0.5]),
    usual=np.full((len(KINDS), 2), 0.25),
)


def scores(uses):
    return VOCABULARY.scores([np.uint32([key << 8 | count for key, count in uses.items()])])[0].tolist()


def test_a_turn_speaks_for_its_labels_against_the_usual():
    assert scores({5: 1}) == pytest.approx([0, 1.75, -0.25])


def test_each_kind_has_the_same_say_however_often_it_is_used():
    assert scores({5: 40, SECOND + 5: 1}) == pytest.approx([0, 2.5, -1])
    assert scores({5: 3, 9: 3}) == pytest.approx([0, 2**0.5 - 0.25, 0.5**0.5 - 0.25])


def test_unknown_turns_are_no_evidence():
    assert scores({}) == scores({7: 3, 5 * SECOND: 1}) == [0, 0, 0]
    assert scores({5: 1, 7: 9}) == scores({5: 1})
