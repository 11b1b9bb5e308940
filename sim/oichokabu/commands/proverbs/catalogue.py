"""Every proverb, and finding one by its id or its Japanese text."""

import re
from collections.abc import Sequence

from oichokabu.commands.proverbs import betting, descriptions, drawing, limits
from oichokabu.commands.proverbs.entry import Proverb
from oichokabu.inputs.errors import InputError, listed, shown, suggestion
from oichokabu.inputs.typed import keyword

CATALOGUE: tuple[Proverb, ...] = (
    drawing.ShianRoppo(),
    drawing.GokeShobu(),
    drawing.HappaRoppo(),
    drawing.SansanRoppo(),
    drawing.SanpinYotsuya(),
    drawing.NibuchiGoke(),
    betting.KataPin(),
    betting.KuppinNoAto(),
    descriptions.HifumiKome(),
    descriptions.ChinkeButa(),
    descriptions.SantaEdo(),
    descriptions.NanabuchiObake(),
    descriptions.HappiKurumaya(),
    descriptions.MiseKabu(),
    limits.ShichikenHikinashi(),
    descriptions.YamagoshiKabu(),
    betting.SanchoGirai(),
    betting.NameBottom(),
)
ABOUT_DECKS = {each.id for each in CATALOGUE if isinstance(each, betting.DeckProverb)}

_ENGLISH = {each.id: each.english for each in CATALOGUE}
_ALL = ("all", "すべて", "全部")  # the whole catalogue
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def named(id: str, words: str, lang: str, *, quoted: bool = False) -> str:
    """A saying's own `words`. In English, a proverb has its rendering before them."""
    if lang != "en" or id not in _ENGLISH:
        return words
    return f'"{_ENGLISH[id]}" ({words})' if quoted else f"{_ENGLISH[id]} ({words})"


def find(name: str, among: Sequence[Proverb]) -> Proverb:
    """By id, by whole text, or by a part of one text or the start of one id."""
    wanted = _folded(name)
    texts = {each: [_folded(text) for text in (each.text, *each.other_texts)] for each in among}
    found = [each for each in among if wanted == _folded(each.id)]
    found = found or [each for each in among if wanted in texts[each]]
    if not found and len(wanted) > 1:
        found = [each for each in among if any(wanted in text for text in texts[each])]
        found = found or [each for each in among if _folded(each.id).startswith(wanted)]
    if len(found) > 1:
        choices = listed(f"{each.id} ({each.text})" for each in found)
        raise InputError(
            "{name} fits several proverbs. Write {choices}.", name=shown(name), choices=choices
        )
    if not found:
        known = suggestion(
            keyword(name), (each.id if wanted.isascii() else each.text for each in among)
        )
        raise InputError("there is no proverb {name}. {known}", name=shown(name), known=known)
    return found[0]


def find_each(names: str, among: Sequence[Proverb]) -> list[Proverb]:
    """Names with commas of any keyboard between them. A saying's own text may hold one too."""
    parts = [part for part in re.split("[,，、､]", names) if part.strip()]
    whole = [each for each in among if len(parts) > 1 and _folded(names) in _folded(each.text)]
    every = {*_ALL} - {_folded(each.id) for each in among}
    return [
        each
        for name in ([names] if whole else parts)
        for each in (CATALOGUE if _folded(name) in every else [find(name, among)])
    ]


def _folded(text: str) -> str:
    """Without punctuation or spaces, and in one kind of kana."""
    return re.sub(r"[\W_]", "", keyword(text)).translate(_TO_HIRAGANA)
