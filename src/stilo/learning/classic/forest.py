"""A random forest, which scikit-learn grows."""

import numpy as np

from stilo.learning.training_set import TrainingSet
from stilo.model.trees import Trees


def train_forest(examples: TrainingSet, trees: int, features: int, seed: int) -> Trees:
    from sklearn.ensemble import RandomForestClassifier

    table = examples.table
    forest = RandomForestClassifier(
        trees, criterion="entropy", max_features=min(features, table.shape[1]), random_state=seed
    )
    grown = [member.tree_ for member in forest.fit(table, examples.labels).estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in grown[:-1])])
    return Trees(
        roots,
        np.concatenate([np.maximum(tree.feature, -1) for tree in grown]),
        np.concatenate([tree.threshold for tree in grown]),
        np.concatenate(
            [np.column_stack((t.children_left, t.children_right)) + root for t, root in zip(grown, roots, strict=True)]
        ),
        np.concatenate([tree.missing_go_to_left for tree in grown]).astype(np.float32),
        np.concatenate([tree.value[:, 0] * tree.weighted_n_node_samples[:, None] for tree in grown]).astype(np.float32),
    )
