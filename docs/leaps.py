import stilo


@stilo.feature("Share of the top line's moves that span a sixth or more.", category="mine", unit="share")
def wide_leaps(analysis):
    return (abs(analysis.melody.intervals) >= 8).mean()
