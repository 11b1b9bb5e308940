"""The Japanese words that a rule file takes. The first of each is the usual one."""

from collections.abc import Iterable, Mapping
from typing import Any

from oichokabu.inputs.errors import InputError, listed, shown, suggestion
from oichokabu.inputs.messages import is_translating
from oichokabu.inputs.typed import keyword, one_of

JAPANESE_WORDS = {
    "push": ("引き分け", "引分", "引分け", "分け", "ワケ"),
    "dealer": ("親", "親の勝ち"),
    "player": ("子", "子の勝ち"),
    "both": ("両方", "親子", "親と子"),
    "dealer-on-buta": ("ブタは親",),
    "player-on-buta": ("ブタは子",),
    "total": ("目", "合計"),
    "hidden": ("伏せ", "伏せる", "裏", "裏向き"),
    "open": ("表", "表向き", "公開"),
    "private": ("本人のみ",),
    "none": ("なし", "無し"),
    "played": ("引く",),
    "top": ("上", "一番上"),
    "position": ("同じ場所",),
    "together": ("一斉", "まとめて"),
    "per-hand": ("個別",),
    "per-column": ("列ごと",),
    "per-bettor": ("人ごと",),
    "by-result": ("勝敗順",),
    "columns": ("列順",),
    "lowest": ("最小",),
    "highest": ("最大",),
    "nearest-nine": ("九に近い", "9に近い"),
    "lowest-month": ("早い月",),
    "fourth": ("三丁ぎらい",),
    "bottom": ("なめ", "ナメ", "一番下"),
    "triples": ("同じ三枚",),
    "pairs": ("同じ二枚",),
    "runs": ("連番",),
    "plain": ("役なし",),
    "kabufuda": ("株札",),
    "hanafuda": ("花札",),
    "two-card-dealer": ("親二枚",),
    "yakuza": ("龍が如く",),
    "kyo-kabu": ("京カブ", "京かぶ"),
}

_DRAW_KEYS = {
    "must_draw_below": "必ず引く未満",
    "must_stand_from": "必ず止める以上",
    "may_draw_on": "引ける組",
    "second_card": "二枚目",
}
# By the table that they stand in. `special` has those of each special hand.
JAPANESE_KEYS = {
    "": {
        "base": "ベース",
        "name": "名前",
        "description": "説明",
        "ties": "同点",
        "special_ties": "役の同点",
        "player": "子",
        "dealer": "親",
        "table": "場",
        "deck": "山札",
        "match": "試合",
        "special": "役",
    },
    "player": _DRAW_KEYS | {"pays": "配当"},
    "dealer": _DRAW_KEYS | {"first_card": "一枚目", "showdown": "勝負"},
    "table": {
        "columns": "列数",
        "limit": "胴前",
        "burn": "除く札",
        "burn_count": "除く枚数",
        "third_card": "決め札",
        "vacant": "空き家",
        "field": "場札",
        "shared_columns": "相乗り",
        "min_stake": "最低張り点",
        "max_stake": "最高張り点",
        "players": "子の人数",
    },
    "deck": {
        "draw_from": "取る場所",
        "shuffle": "切り方",
        "packet": "一度に取る枚数",
        "gather": "集める順",
        "reshuffle_below": "切り直す枚数",
    },
    "match": {
        "rounds": "局数",
        "first_dealer": "最初の親",
        "pass_on_loss": "潰れ",
        "pass_on_gain": "立ち",
        "pass_below_total": "ゴケ下り",
        "pass_after": "交代局数",
        "pass_on_sweep": "全敗で交代",
        "chips": "持ち点",
        "ends_on_broke": "飛びで終了",
    },
    "special": {
        "holder": "持ち主",
        "cards": "札",
        "ordered": "順番",
        "pays": "配当",
        "strength": "強さ",
        "enabled": "有効",
        "voids": "無効にする役",
    },
}


def english_word(value: object, choices: Iterable[str]) -> str | None:
    """The one of these that is typed, in either language."""
    typed = keyword(str(value))
    spellings = ((name, each) for name in choices for each in (name, *JAPANESE_WORDS.get(name, ())))
    return next((name for name, each in spellings if keyword(each) == typed), None)


def one_word(value: object, choices: Iterable[str]) -> str:
    """As `english_word`. Its error offers the words of the language that is in use."""
    choices = list(choices)
    if not keyword(str(value)).isascii() or is_translating():
        offered = [JAPANESE_WORDS.get(name, (name,))[0] for name in choices]
        return english_word(value, choices) or one_of(value, dict.fromkeys(offered + choices))
    return one_of(value, choices)


def with_english_keys(data: Mapping[str, Any], table: str = "") -> dict[str, Any]:
    """Of a rule file, or of a `table` in one."""
    english = {keyword(word): key for key, word in JAPANESE_KEYS[table].items()}
    found: dict[str, Any] = {}
    for typed, value in data.items():
        key = english.get(keyword(str(typed)), typed)
        homes = [name for name, own in JAPANESE_KEYS.items() if typed in (*own, *own.values())]
        if not table and key not in JAPANESE_KEYS[table] and homes:
            raise InputError(
                "{key}: unknown key here. Put it under {tables}.",
                key=typed,
                tables=listed(f"[{each}]".replace("special", "special.NAME") for each in homes),
            )
        if not str(key).isascii():
            advice = suggestion(key, JAPANESE_KEYS[table].values())
            raise InputError("{key}: unknown key. {advice}", key=shown(key), advice=advice)
        if key in found:
            raise InputError("{key} is there in two languages. Keep one.", key=key)
        if not table and key == "special" and isinstance(value, Mapping):
            value = {
                name: with_english_keys(hand, key) if isinstance(hand, Mapping) else hand
                for name, hand in value.items()
            }
        elif not table and key in JAPANESE_KEYS and key and isinstance(value, Mapping):
            value = with_english_keys(value, key)
        found[key] = value
    return found


# A rule file may have these in place of the presets' own descriptions.
JAPANESE_DESCRIPTIONS = {
    "plain": "役なし。目の大小だけで勝負します。",
    "kabufuda": "株札を使う伝統的なルール。",
    "hanafuda": "花札の1月から10月までを使うルール。",
    "two-card-dealer": "親が三枚目を引けないルール。子がかなり有利です。",
    "yakuza": "『龍が如く』のミニゲームに近づけたルール。",
    "kyo-kabu": "京カブ。場札は毎局5、6、7、8です。",
}
