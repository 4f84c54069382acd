import numpy as np

from stilo import networks
from stilo.analysis.readings import NETWORK
from stilo.weights import fitted


def cues(steps):
    return np.random.default_rng(0).random((12, steps, len(fitted("harmony")["in"])), np.float32)


def test_transposing_the_cues_transposes_what_is_heard():
    heard = NETWORK(cues(40))
    assert np.ptp(heard, axis=0).max() > 1
    assert np.allclose(NETWORK(np.roll(cues(40), 5, axis=0)), np.roll(heard, 5, axis=0), atol=0.01)


def test_a_long_piece_is_heard_in_stretches_as_it_would_be_whole(monkeypatch):
    whole = NETWORK(cues(900))
    monkeypatch.setattr(networks, "_STRETCH", 300)
    assert np.allclose(NETWORK(cues(900)), whole, atol=0.01)
