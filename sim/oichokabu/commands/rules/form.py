"""A rule set as a form to fill in: its file, with a comment on each key."""

from oichokabu.game.japanese import JAPANESE_KEYS, JAPANESE_WORDS
from oichokabu.game.rulebook import description_in, to_toml
from oichokabu.game.rules import Rules, SpecialHand
from oichokabu.output.text import Text

# So that a comment can offer a value's Japanese word without spelling it again.
_VALUES = {
    "en": {name: f'"{name}"' for name in JAPANESE_WORDS},
    "ja": {name: f'"{name}" / "{words[0]}"' for name, words in JAPANESE_WORDS.items()},
}


def form(rules: Rules, text: Text) -> str:
    """The keys of special hands are explained once, above the first of them."""

    def explain(key: str) -> str:
        if key == "special":
            keys = (f"{name}: {said(f'special.{name}')}" for name in SpecialHand.model_fields)
            return "\n".join([said(key), *keys])
        return "" if key.startswith("special.") else said(key)

    def said(key: str) -> str:
        table, _, name = key.rpartition(".")
        own_key = f'"{JAPANESE_KEYS[table][name]}": ' if text.lang == "ja" else ""
        return own_key + text(f"form.{key}", **_VALUES[text.lang])

    described = rules.model_copy(update={"description": description_in(rules, text.lang)})
    return to_toml(described, explain)
