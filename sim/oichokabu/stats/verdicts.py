"""What an estimate allows one to say. An effect is small only if shown to be."""

from oichokabu.stats.batches import Estimate


def verdict(effect: Estimate, margin: float) -> str:
    """`small` is real but within the margin; `effect` is real and may be past it."""
    real, within = (
        abs(effect.value) > effect.half_width,
        abs(effect.value) + effect.half_width < margin,
    )
    if real:
        return "small" if within else "effect"
    return "no-effect" if within else "inconclusive"
