import numpy as np

from train.calibrate import discriminants


def test_the_first_direction_tells_people_apart_though_another_varies_more():
    rng = np.random.default_rng(0)
    identities = np.repeat(np.arange(30), 20)
    features = rng.normal(size=(600, 3)) * [10, 0.1, 1]
    features[:, 1] += rng.normal(size=30)[identities]
    direction = discriminants(features, identities, 1, 0.001)[:, 0]
    assert abs(direction[1]) / np.linalg.norm(direction) > 0.99
