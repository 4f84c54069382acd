"""What trains: the learners, augmentation, splits, calibration and tuning. It follows scikit-learn's conventions."""
