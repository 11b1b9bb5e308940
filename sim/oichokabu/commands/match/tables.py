"""A tally of matches as tidy tables. Matches are independent, so errors come from their scatter."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oichokabu.engine import BINS_EACH_WAY, MatchTally
from oichokabu.engine.chunks import BATCHES
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.match import REASONS
from oichokabu.game.rules import Rules
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.space import Floats, Wholes


def seat_table(tally: MatchTally) -> pd.DataFrame:
    table = _results(tally.net.sum(axis=1), tally.wins.sum(axis=1), tally.matches.sum())
    dealt = tally.terms[..., 1].sum(axis=(0, 2))
    return table.assign(dealt_share=dealt / dealt.sum())


def difference_table(tally: MatchTally, names: Sequence[str]) -> pd.DataFrame:
    """Each seat minus each earlier one. They play the same matches, so it is match by match."""
    earlier, later = np.triu_indices(len(names), 1)
    net, wins = (
        np.array([sums[later] - sums[earlier], gaps[later, earlier]])
        for sums, gaps in zip(
            (tally.net[0].sum(axis=0), tally.wins[0].sum(axis=0)), tally.gaps, strict=True
        )
    )
    pairs = pd.DataFrame({"name": np.take(names, later), "minus": np.take(names, earlier)})
    return pd.concat([pairs, _results(net, wins, tally.matches.sum())], axis=1)


def start_tables(tally: MatchTally, names: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By place in the first round, over all seats and for each."""
    seats = len(names)
    seat, place = np.indices((seats, seats))
    first = (seat - place) % seats
    net, wins = tally.net[:, first, seat], tally.wins[:, first, seat]
    pooled = _results(net.sum(axis=1), wins.sum(axis=1), tally.matches.sum())
    matches = tally.matches[first].ravel()
    each = _results(net.reshape(2, -1), wins.reshape(2, -1), matches)
    keys = pd.DataFrame(
        {"name": np.repeat(names, seats), "place": place.ravel(), "matches": matches}
    )
    return pooled.rename_axis("place").reset_index(), pd.concat([keys, each], axis=1)


def place_table(tally: MatchTally) -> pd.DataFrame:
    """For each round. The dealer's stake is that of all the players, and his edge the table's."""
    (net, net_squared), matches = tally.place_net, tally.matches.sum()

    def net_over(w: Floats, net_by_w: Floats, w_squared: Floats) -> Estimate:
        squares = net_squared, net_by_w, w_squared
        return Ratio.of_sums(net, w, squares, matches, HUNDREDTHS).estimate()

    places, edge = np.arange(len(net)), net_over(tally.place_staked, *tally.by_staked)
    return pd.DataFrame(
        {"place": places, "staked": tally.place_staked / tally.rounds[0]}
        | net_over(tally.rounds[0], tally.net_by_rounds, tally.rounds[1]).columns("mean", "")
        | edge._replace(value=np.where(places, -edge.value, edge.value)).columns("house_edge")
    )


def term_table(tally: MatchTally, rules: Rules) -> pd.DataFrame:
    """A match's terms depend on each other, so these errors come from batches of matches."""
    matches = int(tally.matches.sum())
    in_batch = np.bincount(np.arange(matches % BATCHES), minlength=BATCHES) + matches // BATCHES
    by_reason = tally.terms.sum(axis=1).astype(np.float64)
    every, rows = by_reason.sum(axis=1), []
    for reason, own in (*zip(REASONS, by_reason.transpose(1, 0, 2), strict=True), ("any", every)):
        if (reason == "broke" and not rules.match.chips) or (
            reason == "sweep" and not rules.match.pass_on_sweep
        ):
            continue
        share, length = (
            Ratio.of_batches(x, w, in_batch, cases=w.sum(), units=matches).estimate()
            for x, w in ((own[:, 0], every[:, 0]), (own[:, 1], own[:, 0]))
        )
        counted = {"reason": reason, "terms": int(own[:, 0].sum())}
        rows.append(counted | share.columns("share") | length.columns("rounds"))
    return pd.DataFrame(rows)


def length_table(tally: MatchTally) -> pd.DataFrame:
    rounds, reason = np.nonzero(tally.lengths.T)
    terms = tally.lengths[reason, rounds]
    keys = {"rounds": rounds, "reason": np.array(REASONS)[reason]}
    return pd.DataFrame(keys | {"terms": terms, "share": terms / terms.sum()})


def score_table(tally: MatchTally, names: Sequence[str], bin_width: int) -> pd.DataFrame:
    hit = np.flatnonzero(tally.scores.any(axis=0))
    bins = np.arange(hit[0], hit[-1] + 1)
    return pd.DataFrame(
        {
            "name": np.repeat(names, len(bins)),
            "score": np.tile((bins - BINS_EACH_WAY) * bin_width, len(names)),
            "bin_width": bin_width,
            "share": tally.scores[:, bins].ravel() / tally.matches.sum(),
        }
    )


def _results(net: Floats, wins: Floats, matches: Wholes | np.int64) -> pd.DataFrame:
    score = Ratio.mean(net, matches, HUNDREDTHS).estimate()
    won = Ratio.mean(wins, matches).estimate()
    spread = {"sd": score.se * np.sqrt(matches)}
    return pd.DataFrame(score.columns("mean", "") | spread | won.columns("win_share"))
