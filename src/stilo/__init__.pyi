from .analysis import Analysis
from .api.claims import attribute, contrast
from .api.classification import classify, explain, timeline
from .api.collections import duplicates, index, similar, sort
from .api.corpus import corpus_sources, fetch_corpus
from .api.features import feature_list, features, windows
from .api.hearing import beats, cadences, harmony
from .api.laboratory import compare, correlated, evaluate, featurometre, rank, train
from .api.manifests import manifest
from .api.models import describe
from .api.pictures import draw, plot
from .api.pieces import inspect, notes, played_notes, read, write_parser_files
from .api.reports import report
from .api.studies import reproduce_buzzanca, reproduce_frederico
from .batch import Batch
from .descriptors.declaration import feature
from .descriptors.plugins.loading import load_plugin
from .errors import ReadError, StiloError, UsageError
from .learning.extractor import FeatureExtractor
from .model import Model
from .model.answers import Classification
from .model.storage import load
from .performance.windows import Windowing
from .piece import Piece

__version__: str
__all__ = [
    "Analysis", "Batch", "Classification", "FeatureExtractor", "Model", "Piece", "ReadError", "StiloError",
    "UsageError", "Windowing", "attribute", "beats", "cadences", "classify", "compare", "contrast", "corpus_sources",
    "correlated", "describe", "draw", "duplicates", "evaluate", "explain", "feature", "feature_list", "features",
    "featurometre", "fetch_corpus", "harmony", "index", "inspect", "load", "load_plugin", "manifest", "notes",
    "played_notes", "plot", "rank", "read", "report", "reproduce_buzzanca", "reproduce_frederico", "similar", "sort",
    "timeline", "train", "windows", "write_parser_files",
]  # fmt: skip
