"""Equilibria of many small zero-sum games at once, by linear programming.

In each game the first side sets chances x and the second sets chances y, and the first gains

    own · x + y · (cross @ x + other)

1. Choices that are best whatever the opponent may still do are fixed, again and again. That leaves
   a few of the second side's thousand, which is what makes thousands of games affordable.
2. The second side's choices whose gains are proportional are tied together, so that he treats
   like situations alike.
3. One linear program solves the rest of all the games; its dual gives y.
4. Two more pick, among all equilibria, each side's best against an opponent who chooses at
   random. That settles the situations that the equilibrium never reaches.
"""

from dataclasses import dataclass

import numpy as np

from oichokabu.solvers.exact.linear import Sparse, minimize
from oichokabu.strategy.space import Floats, Mask

# On gains scaled so that a game's largest is 1.
_NEGLIGIBLE = 1e-10
# The random opponent breaks the rules this often, so that even that has an answer.
_SLIP = 1e-3


@dataclass(frozen=True)
class Games:
    """The first axis is the game. `low` and `high` are 0 and 1 for a free choice, else equal."""

    own: Floats  # [game, x]
    cross: Floats  # [game, y, x]
    other: Floats  # [game, y]
    x_low: Floats
    x_high: Floats
    y_low: Floats
    y_high: Floats


def solve_games(games: Games) -> tuple[Floats, Floats]:
    """An equilibrium (x, y) of each game."""
    random_x = np.clip((games.x_low + games.x_high) / 2, _SLIP, 1 - _SLIP)
    random_y = (games.y_low + games.y_high) / 2
    # What each side gains by a choice against the random opponent.
    x_taste = games.own + np.einsum("gyx,gy->gx", games.cross, random_y)
    y_taste = -(games.other + np.einsum("gyx,gx->gy", games.cross, random_x))
    x, x_open, y, y_open = _fix_dominant(games, x_taste, y_taste)
    if not x_open.any():
        return x, y

    # What is left, with x and y at 0 wherever they are open.
    game, row = np.nonzero(y_open)
    own = (games.own + np.einsum("gyx,gy->gx", games.cross, y)) * x_open
    other = games.other[game, row] + np.einsum("rx,rx->r", games.cross[game, row], x[game])
    rows = np.column_stack([games.cross[game, row] * x_open[game], other])
    sizes = np.abs(rows).max(axis=1)
    shapes = np.column_stack([game, np.round(rows / sizes[:, None], 13)])
    _, first, group = np.unique(shapes, axis=0, return_index=True, return_inverse=True)
    weights, group_game = np.bincount(group, sizes), game[first]
    scale = np.abs(own).max(axis=1)
    np.maximum.at(scale, group_game, weights)

    tied = rows[first] / sizes[first, None] * (weights / scale[group_game])[:, None]
    number = (np.cumsum(x_open) - 1).reshape(x_open.shape)
    at, choice = np.nonzero(x_open[group_game])
    cross = Sparse(
        at, number[group_game[at], choice], tied[at, choice], (len(tied), int(x_open.sum()))
    )
    x_scale = scale[np.nonzero(x_open)[0]]
    own, other = own[x_open] / x_scale, tied[:, -1]

    open_x, open_y = _saddle_point(own, cross, other)
    open_x = _refine(
        open_x, own + cross.transposed() @ open_y, open_y, -cross, -other, x_taste[x_open] / x_scale
    )
    group_taste = np.bincount(group, y_taste[game, row]) / scale[group_game]
    open_y = _refine(
        open_y, -(cross @ open_x + other), open_x, cross.transposed(), own, group_taste
    )
    x[x_open], y[game, row] = open_x, open_y[group]
    return x, y


def _fix_dominant(
    games: Games, x_taste: Floats, y_taste: Floats
) -> tuple[Floats, Mask, Floats, Mask]:
    x, x_open = games.x_low.copy(), games.x_low < games.x_high
    y, y_open = games.y_low.copy(), games.y_low < games.y_high
    rising, falling = np.maximum(games.cross, 0), np.minimum(games.cross, 0)
    while True:
        settled = games.other + (games.cross @ x[..., None])[..., 0]
        most, least = (settled + (each @ x_open[..., None])[..., 0] for each in (rising, falling))
        _fix(y, y_open, -most, -least, y_taste)
        settled = games.own + (y[:, None] @ games.cross)[:, 0]
        most, least = (settled + (y_open[:, None] @ each)[:, 0] for each in (rising, falling))
        if not _fix(x, x_open, least, most, x_taste):
            return x, x_open, y, y_open


def _fix(chances: Floats, is_open: Mask, least: Floats, most: Floats, taste: Floats) -> bool:
    """Close the choices whose gain, from `least` to `most`, cannot change sign."""
    closing = is_open & ((least >= 0) | (most <= 0))
    chances[closing] = ((most > 0) | ((least == 0) & (taste > 0)))[closing]
    is_open &= ~closing
    return bool(closing.any())


def _saddle_point(own: Floats, cross: Sparse, other: Floats) -> tuple[Floats, Floats]:
    """Maximize own · x + Σ z, where each z is at most 0, and its row of cross @ x + other."""
    gains = np.append(own, np.ones(len(other)))
    is_x, unbounded = np.arange(len(gains)) < len(own), np.full(len(other), -np.inf)
    bounds = np.where(is_x, 0, -np.inf), is_x.astype(float)
    found, duals = minimize(-gains, bounds, (-cross).beside_identity(), (unbounded, other))
    return _snapped(found[is_x]), _snapped(-duals)


def _refine(
    mine: Floats, my_gain: Floats, his: Floats, his_cross: Sparse, his_own: Floats, taste: Floats
) -> Floats:
    """Move my tied choices to suit `taste`, so far as his choices stay best replies."""
    movable = np.abs(my_gain) < _NEGLIGIBLE
    if not movable.any():
        return mine
    # Where he ever stands his gain must stay at most 0, and where he ever draws at least 0.
    his_gain = his_own + his_cross @ mine
    least = np.where(his > 0, np.minimum(-his_gain, 0), -np.inf)
    most = np.where(his < 1, np.maximum(-his_gain, 0), np.inf)
    moves, _ = minimize(-taste, (-mine * movable, (1 - mine) * movable), his_cross, (least, most))
    return _snapped(mine + moves)


def _snapped(chances: Floats) -> Floats:
    return np.where(chances < _NEGLIGIBLE, 0.0, np.where(chances > 1 - _NEGLIGIBLE, 1.0, chances))
