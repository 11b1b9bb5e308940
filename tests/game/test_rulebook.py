import pytest
from hypothesis import given, settings

import oichokabu as ok
from generated import rule_sets
from oichokabu.game.japanese import JAPANESE_KEYS
from oichokabu.game.rulebook import (
    PRESETS,
    changed,
    nearest_preset,
    one_bet_key,
    scoring_key,
    to_toml,
)
from oichokabu.game.rules import Rules, SpecialHand

HOUSE = """base = "hanafuda"
name = "うち１"
ties = "dealer"

[table]
limit = 50

[special.kuppin]
pays = 2.5
"""

# In the order plain, kabufuda, hanafuda, two-card-dealer, yakuza. kyo-kabu is as plain.
PRESET_VALUES = {
    "ties": ["push"] * 4 + ["dealer"],
    "player.must_draw_below": [4] * 5,
    "player.must_stand_from": [7] * 5,
    "player.may_draw_on": [(), ((9, 9),), (), (), ()],
    "player.pays": [1] * 5,
    "dealer.must_draw_below": [0] * 5,
    "dealer.must_stand_from": [10, 10, 10, 0, 10],
    "dealer.may_draw_on": [()] * 5,
    "dealer.first_card": ["hidden"] * 4 + ["open"],
    "dealer.second_card": ["top", "top", "top", "position", "top"],
    "dealer.showdown": ["together"] * 4 + ["per-hand"],
    "table.columns": [4] * 5,
    "table.limit": [30, 30, 30, 30, 0],
    "table.burn": ["none", "none", "open", "private", "none"],
    "table.burn_count": [0] * 5,
    "table.third_card": ["per-column", "per-column", "per-bettor", "per-column", "per-column"],
    "table.vacant": ["hidden", "played", "hidden", "hidden", "open"],
    "table.shared_columns": [True] * 4 + [False],
    "deck.draw_from": ["top"] * 5,
    "deck.shuffle": ["uniform"] * 5,
    "deck.packet": [6] * 5,
    "deck.gather": ["by-result"] * 5,
    "deck.reshuffle_below": [40] * 5,
    "match.rounds": [12] * 5,
    "match.first_dealer": ["lowest", "nearest-nine", "lowest-month", "lowest", "lowest"],
    "match.pass_on_loss": [0, 1, 1, 0, 0],
    "match.pass_on_gain": [0, 1, 2, 0, 0],
    "match.pass_below_total": [0, 6, 0, 0, 0],
    "match.pass_after": [1, 0, 0, 0, 1],
}


@pytest.mark.parametrize("key", PRESET_VALUES)
def test_preset_values(key):
    values = [ok.rules(name) for name in PRESETS]
    for part in key.split("."):
        values = [getattr(each, part) for each in values]
    assert values == [*PRESET_VALUES[key], PRESET_VALUES[key][0]]


def test_a_file_lists_what_differs_from_its_base(write):
    rules = ok.rules(write("house.toml", HOUSE))
    assert (rules.name, rules.description) == ("うち１", "")
    changes = ["ties=dealer", "table.limit=50", "special.kuppin.pays=2.5"]
    assert nearest_preset(rules) == ("hanafuda", changes)


def test_a_file_without_base_or_name_is_kabufuda_named_after_the_file(write):
    rules = ok.rules(write("ours.toml", ""))
    assert (rules.name, nearest_preset(rules)) == ("ours", ("kabufuda", []))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + HOUSE,
        HOUSE.replace("\n", "\r\n"),
        HOUSE.replace("= 50", "＝\u3000５０").replace("2.5", "２．５"),
        HOUSE.replace('"dealer"', '" Dealer"').replace("hanafuda", "HANAFUDA"),
        HOUSE.replace("50", '"50"') + "# it's １ comment\n",
    ],
)
def test_a_file_as_people_save_it(write, saved):
    assert ok.rules(write("saved.toml", saved)) == ok.rules(write("clean.toml", HOUSE))


@settings(max_examples=25)
@given(rules=rule_sets())
def test_printed_rules_read_back_the_same(tmp_path_factory, rules):
    awkward = {
        "description": 'a "b" \\ ５\n#',
        "special": {"九.一 'x'": {"holder": "both", "cards": "triples"}},
    }
    rules, path = changed(rules, awkward), tmp_path_factory.mktemp("rules") / "whole.toml"
    path.write_text(to_toml(rules), "utf-8")
    assert ok.rules(path) == rules


def test_set_takes_toml_or_a_bare_word():
    typed = ["ties = dealer", "table.limit＝１０", "player.may_draw_on=[[8,9]]", "name=2024"]
    typed += ["special.x.holder=player", "special.x.cards=[[1,2]]", "deck.shuffle=Hindu:4, cut"]
    rules = ok.rules("plain", set=typed, draw_from="三丁ぎらい")
    assert (rules.ties, rules.table.limit, rules.player.may_draw_on) == ("dealer", 10, ((8, 9),))
    assert (rules.name, rules.special["x"].cards) == ("2024", ((1, 2),))
    assert (rules.deck.shuffle, rules.deck.draw_from) == ("hindu:4,cut", "fourth")


def test_japanese_words_give_the_same_rules(write):
    text = 'name = "x"\nties = "{}"\n[special."{}"]\nholder = "{}"\n[player]\nsecond_card = "{}"'
    japanese = write("ja.toml", text.format("引き分け", "クッピン", "子", "表"))
    english = write("en.toml", text.format("push", "kuppin", "player", "open"))
    assert ok.rules(japanese) == ok.rules(english) != ok.rules(set="name=x")


@pytest.mark.parametrize(
    ("word", "count", "one"),
    [("pairs", 10, (7, 7)), ("runs", 8, (8, 9, 10)), ("total:0", 10, (6, 4))],
)
def test_words_for_sets_of_hands(word, count, one):
    cards = ok.rules(set={"special.kuppin.cards": word}).special["kuppin"].cards
    assert len(cards) == count
    assert one in cards


def test_a_preset_cannot_be_changed_through_a_copy():
    ok.rules().special.clear()
    assert "kuppin" in ok.rules().special


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("tie=dealer", "tie: unknown key. Did you mean ties"),
        ("table.limt=3", "table.limt: unknown key. Did you mean limit"),
        ("ties=deeler", "ties: 'deeler' is not known. Did you mean dealer"),
        ("table=3", "table: 3 is not a table"),
        ("table.columns=6", "table.columns: 6 .* from 1 to 5"),
        ("table.limit=true", "table.limit: true "),
        ("table.limit=1.5", "table.limit: 1.5 "),
        ("player.pays=0.955", "player.pays: .* two decimals"),
        ("player.pays=nan", "player.pays: nan"),
        ("player.may_draw_on=[9,9]", r"player.may_draw_on: .* brackets"),
        ("special.kuppin.cards=[[9,11]]", "special.kuppin.cards: a card: 11"),
        ("special.kuppin.cards=[[1,2,3,4]]", "2 or 3 cards"),
        ("special.kupin.pays=2", "holder and cards.* Did you mean kuppin"),
        ('special.arashi.voids=["shipin"]', "special.arashi.voids: .* Did you mean shippin"),
        ('special.plain={holder="both",cards=[]}', "another name"),
        ("deck.draw_from=5", "deck.draw_from: 5 .* なめ"),
        ("deck.shuffle=hindu:4,cat", "deck.shuffle: step 'cat'"),
        ("deck.shuffle=riffle:-1", "step 'riffle:-1'"),
        ('name="\\u001b[2J"', "name: .* control character"),
        ("table.field=[5,5,5,5,5]", "table.field: 5 is there 5 times, and the deck has only 4"),
        ("table.field=[1,2,3,4,5,6]", "table.field: .* at most 5"),
        (["table.field=[5,6]", "table.columns=3"], "2 cards, and there are 3 columns"),
        (["table.min_stake=9", "table.max_stake=8"], "min_stake is above max_stake. Lower it"),
        ("special.kuppin.cards=total:10", 'or "total:0" to "total:9"'),
        ("special.kuppin.strength=-2", "from -1 to"),
        ('special={kuppin={pays=2},"クッピン"={pays=3}}', "under two names"),
        ("base=plain", "--rules"),
        ("ties", "KEY=VALUE"),
    ],
)
def test_a_bad_rule_is_named_with_its_remedy(change, message):
    with pytest.raises(ok.InputError, match=message):
        ok.rules(set=change)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n\nties = dealer\n", "bad.toml: .*line 3.*'ties = dealer'.*quotes"),
        ('base = "kabu"', "bad.toml: base: .* Did you mean kabufuda"),
        ('[table]\nties = "push"', "bad.toml: table.ties: unknown key"),
        ('name = "株"'.encode("cp932"), "bad.toml: .* Save it as UTF-8"),
        ("#" * (2**20 + 1), "limit of 1 MB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named(write, content, message):
    with pytest.raises(ok.InputError, match=message):
        ok.rules(write("bad.toml", content))


def test_caches_tell_rules_apart_by_a_key_that_they_have_not_heard_of():
    class Later(ok.Rules):
        new_rule: int

    one, other = (Later(**ok.rules().model_dump(), new_rule=each) for each in (1, 2))
    assert one_bet_key(one) != one_bet_key(other)
    assert scoring_key(one) != scoring_key(other)
    assert one_bet_key(ok.rules(shuffle="cut", set="table.limit=3")) == one_bet_key(ok.rules())


def test_a_rule_file_can_be_all_in_japanese(write):
    typed = '"ベース" = "花札"\n"同点" = "親"\n["場"]\n"胴前" = 50\n["役"."クッピン"]\n"配当" = 2\n'
    changes = ["ties=dealer", "table.limit=50", "special.kuppin.pays=2"]
    english = ok.rules("hanafuda", set=[*changes, "name=家", "description="])
    assert ok.rules(write("家.toml", typed)) == english
    assert ok.rules("花札", set=["同点=親", "場.胴前=50", "役.クッピン.配当=2"]) == ok.rules(
        "hanafuda", set=changes
    )
    assert ok.rules({"base": "株札"}).special == ok.rules("kabufuda").special


def test_every_key_has_its_japanese():
    tables = {"": Rules, "special": SpecialHand} | {
        name: Rules.model_fields[name].annotation for name in JAPANESE_KEYS.keys() - {"", "special"}
    }
    for name, model in tables.items():
        assert JAPANESE_KEYS[name].keys() - {"base"} == model.model_fields.keys()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ('ties = "おや"', "ties: .*引き分け, 親, 子"),
        ('base = "株"', "base: .*株札"),
        ('"同店" = "親"', "'同店': unknown key.*同点"),
        ('table.shared_columns = "可"', "はい, いいえ"),
        ('"同点" = "親"\nties = "push"', "ties is there in two languages"),
    ],
)
def test_an_error_in_japanese_offers_japanese_words(write, typed, message):
    with pytest.raises(ok.InputError, match=message):
        ok.rules(write("a.toml", typed))
