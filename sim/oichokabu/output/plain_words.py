"""Rule sets, policies and shuffles as a page names them: in words, and not as they are typed."""

from oichokabu.game.routine import UNIFORM
from oichokabu.game.rulebook import PRESETS, described_preset, description_in, differences, preset
from oichokabu.game.rules import Rules
from oichokabu.output.text import Phrase, Text, phrases, series
from oichokabu.strategy.draw import overruled_habit
from oichokabu.strategy.seating import Seating


def rules_title(rules: Rules, text: Text) -> str:
    if rules.name not in PRESETS:
        return rules.name
    title = text(f"title_{rules.name}")
    return text("title_changed", title=title) if differences(preset(rules.name), rules) else title


def rules_description(rules: Rules, text: Text) -> str:
    """A preset's own does not fit once a rule is changed."""
    name = described_preset(rules)
    return "" if name and differences(preset(name), rules) else description_in(rules, text.lang)


def policy_words(label: str, kind: str = "draws") -> Phrase:
    """Of a draw policy, or of a bet rule if `kind` is `bets`. A file or function keeps its name."""
    name, _, values = label.partition(":")
    if f"{kind}.{name}" not in phrases("en"):
        return Phrase(f"{kind}.own", name=label)
    return Phrase(f"{kind}.{name}", values=values.split(","))


def policy_name(label: str, kind: str = "draws") -> Phrase:
    """For the terminal, where English has it as it is typed."""
    return Phrase("policy_name", typed=label, words=policy_words(label, kind))


def overruled(seating: Seating) -> list[Phrase]:
    """A page is read without the warning that says so."""
    policies = (*(each.draw for each in seating.players), seating.dealer)
    found = {(each.space.side, each.label): overruled_habit(each) for each in policies}
    return [
        Phrase(f"overruled_{side}", policy=policy_words(label), totals=series(totals, "or"))
        for (side, label), totals in found.items()
        if totals
    ]


def routine_words(routine: str) -> Phrase:
    if routine in (UNIFORM, "none"):
        return Phrase(f"routine_{routine}")
    steps = (step.partition(":") for step in routine.split(","))
    first, *rest = (Phrase(f"rule_step_{kind}", times=times or 1) for kind, _, times in steps)
    for step in rest:
        first = Phrase("routine_then", first=first, then=step)
    return first


def place_name(place: int, text: Text) -> str:
    return text("place_dealer") if place == 0 else text("place_bettor", number=place)
