"""The words that the sections share."""

from stilo.descriptors import SETS

LEARNERS = {
    "bayes-net": "Bayesian network, up to two parents",
    "bayes-net-naive": "Bayesian network, one parent (the study's)",
    "forest": "Random forest",
    "svm-poly": "SVM, polynomial kernel",
    "svm-gaussian": "SVM, Gaussian kernel",
    "svm-multiclass": "Multiclass SVM",
    "c45": "C4.5",
    "c45-small": "C4.5, reduced-error pruning",
    "two-stage": "Period, then genre (forests)",
}
FEATURES = tuple(SETS["frederico"])
SIDES = ("Printed", "Ours, ungrouped", "Ours, grouped by work")
