"""All that the page's script knows: what each choice is worth, and the drill's questions."""

import gzip
import json
import zlib
from base64 import b64encode
from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np

from oichokabu.commands.card.exceptions import LEAST_GAP, best_thumb
from oichokabu.commands.solve.study import Solution
from oichokabu.game.cards import COPIES
from oichokabu.game.hands import Side
from oichokabu.game.rulebook import nearest_preset
from oichokabu.game.views import VIEWS, other_field
from oichokabu.output.names import hand_name
from oichokabu.output.text import Text
from oichokabu.solvers.exact.game import ActionValues, BetValues, OneBetGame
from oichokabu.solvers.field_cards import ranked_cards
from oichokabu.strategy.space import PAIRS, Chances, Floats, Space

_MOST_BYTES, _USUAL_STAKE = 900_000, 10
# Choices are kept as they are shown, beside the better one. Columns are compared by the page.
_CHOICE_SCALE, _COLUMN_SCALE = 10**3, 10**7
# The drill leaves out calls that are too close to matter, or too plain to get wrong.
_PLAIN_GAP, _QUESTIONS_OF_A_KIND = 0.2, 300


class Question(TypedDict):
    cards: list[int]  # those that the adviser would be given, in its order
    rule: str | None  # the answer by the sheet's boxed rule


def packed_lookups(
    game: OneBetGame, solution: Solution, known: Mapping[Side, Chances], seed: int, text: Text
) -> str:
    """As JSON, gzip and base 64. The player's choices weigh the whole field if there is room."""
    rng, (player, dealer) = np.random.default_rng(seed), solution._faced.values()
    choices = game.player_values(dealer, by_field=True).as_seen(game.player, field_aware=True)
    bets = choices.of_bet(solution._policies["player"][1])
    dealt, slipped = map(game.dealer_values, (player, game.player.with_slips(player)))
    # As `advise` has it: what the player's policy never does is taken for a slip.
    parts = zip(vars(dealt).values(), vars(slipped).values(), strict=True)
    dealers = ActionValues(*(np.where(dealt.probability > 0, *each) for each in parts))
    base, changes = nearest_preset(game.rules)
    opponents = [(side, np.round(each, 6).tolist()) for side, each in sorted(known.items())]
    player_rule, dealer_rule = (best_thumb(solution, side).chances for side in VIEWS)
    ranked = ranked_cards(solution.by_field_card)
    lookups = {
        "columns": game.rules.table.columns,
        "sharedColumns": game.rules.table.shared_columns,
        "copies": COPIES,
        "usualStake": game.rules.table.min_stake or _USUAL_STAKE,
        # A browser keeps the rounds of each rule set apart, under a key that no release changes.
        "rulesKey": " ".join([game.rules.name, base, *sorted(changes)]),
        # It keeps a score for each rule set too, and for each opponent who was named.
        "opponentsKey": zlib.crc32(json.dumps(opponents).encode()),
        "fixedField": game.rules.table.field,
        "otherFields": [" ".join(map(str, each)) for each in game.player.axes["other_field"]],
        "bet": {"shape": bets.part.shape, "scale": _COLUMN_SCALE}
        | {"values": _listed(bets.values(), _COLUMN_SCALE)},
        "dealer": _choices(game.dealer, dealers, text),
        "questions": {
            "column": _column_questions(game.player, bets, ranked, rng),
            "player": _choice_questions(game.player, choices, player_rule, rng),
            "dealer": _choice_questions(game.dealer, dealt, dealer_rule, rng),
        },
    }
    for values in (choices, choices.summed(0)):
        whole = lookups | {"player": _choices(game.player, values, text)}
        content = gzip.compress(json.dumps(whole, separators=(",", ":")).encode(), 6, mtime=0)
        if len(packed := b64encode(content)) < _MOST_BYTES:
            break
    return packed.decode()


def _choices(space: Space, values: ActionValues, text: Text) -> dict[str, Any]:
    """A choice that the rules forbid, or a view that cannot arise, is null."""
    stand = np.where(space.must_draw, np.nan, values.given_view(values.stand))
    draw = np.where(space.must_stand, np.nan, values.given_view(values.draw))
    return {
        "shape": stand.shape,
        "scale": _CHOICE_SCALE,
        "stand": _listed(stand, _CHOICE_SCALE),
        "draw": _listed(draw, _CHOICE_SCALE),
        "drawGains": _listed(np.sign(values.gain_from_drawing) * space.has_choice, 1),
        "flees": space.flees.ravel().tolist(),
        "hands": [hand_name(space.rules, space.side, pair, text) for pair in PAIRS],
    }


def _listed(table: Floats, scale: int) -> list[int | None]:
    """The first axis runs fastest. Like hands beside other fields then lie together, and pack."""
    flat = np.rint(table * scale).ravel(order="F")
    return list(np.where(np.isnan(flat), np.array(None), np.nan_to_num(flat).astype(int)))


def _drawn(weights: Floats, rng: np.random.Generator) -> list[tuple[int, ...]]:
    if not weights.any():
        return []
    cells = rng.choice(weights.size, _QUESTIONS_OF_A_KIND, p=weights.ravel() / weights.sum())
    return list(
        zip(*(each.tolist() for each in np.unravel_index(cells, weights.shape)), strict=True)
    )


def _matters(gap: Floats) -> Floats:
    return np.asarray((gap >= LEAST_GAP) * np.where(gap < _PLAIN_GAP, 1, 0.01))


def _choice_questions(
    space: Space, values: ActionValues, rule: Chances, rng: np.random.Generator
) -> list[Question]:
    weights = values.probability * space.has_choice * _matters(np.abs(values.gain_from_drawing))
    draws, questions = np.broadcast_to(rule, weights.shape), list[Question]()
    for cell in _drawn(weights, rng):
        view: Any = space.view(cell)
        if space.side == "player":
            cards = [
                *_field(view, rng, space.rules.table.field),
                view.dealer_first,
                view.player_second,
                view.field_card,
            ]
        else:
            cards = [view.field_card, view.player_second, view.player_third or 0]
            cards += [view.dealer_first, view.dealer_second]
        # When to flee is no part of the rule. The sheet says it apart.
        said = None if space.flees[cell[-2:]] else "draw" if draws[cell] else "stand"
        questions.append({"cards": [each for each in cards if each is not None], "rule": said})
    return questions


def _column_questions(
    space: Space, bets: BetValues, ranked: list[int], rng: np.random.Generator
) -> list[Question]:
    questions, values, index = list[Question](), bets.values(), space.index_of["other_field"]
    for others, shown, card in _drawn(bets.probability, rng):
        view: Any = space.view((others, shown, card, 0))
        field = _field(view, rng, space.rules.table.field)
        worth = sorted(
            values[index.get(other_field(tuple(field), field.index(each) + 1), 0), shown, each - 1]
            for each in {*field}
        )
        if len(worth) > 1 and rng.random() < _matters(worth[-1] - worth[-2]):
            first = field.index(min(field, key=ranked.index))
            cards = [*field, *filter(None, [view.dealer_first])]
            questions.append({"cards": cards, "rule": f"column:{first + 1}"})
    return questions


def _field(view: Any, rng: np.random.Generator, fixed: tuple[int, ...]) -> list[int]:
    return list(fixed or rng.permutation([view.field_card, *view.other_field]).tolist())
