"""What an estimate allows one to say. An effect is small only if shown to be."""

from oichokabu.stats.estimate import Estimate


def verdict(effect: Estimate, margin: float) -> str:
    """`small` is real but within the margin; `effect` is real and may be past it."""
    within = abs(effect.value) + effect.half_width < margin
    if is_real(effect):
        return "small" if within else "effect"
    return "no-effect" if within else "inconclusive"


def is_real(effect: Estimate) -> bool:
    """Whether its whole interval lies on one side of 0."""
    return bool(abs(effect.value) > effect.half_width)
