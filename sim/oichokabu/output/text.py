"""The wording of all output, in English and Japanese. What several commands share is beside this
file, and the rest is in each command's folder. All keys are in one namespace.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from oichokabu.inputs.errors import located
from oichokabu.inputs.files import read_toml
from oichokabu.inputs.typed import one_of

LANGUAGES = ("en", "ja")


def wording_files(lang: str) -> list[Path]:
    here = Path(__file__).parent
    return [here / f"{lang}.toml", *sorted(here.parent.glob(f"commands/*/{lang}.toml"))]


@cache
def phrases(lang: str) -> dict[str, str]:
    """The keys in a section are prefixed with its name, as in `kata-pin.meaning`."""
    found = {}
    for file in wording_files(lang):
        for key, value in read_toml(file).items():
            if isinstance(value, str):
                found[key] = value
            else:
                found |= {f"{key}.{inner}": each for inner, each in value.items()}
    return found


class Phrase:
    """Words in no language yet. A value may be a phrase too, or a list to be joined by commas."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values


class Text:
    def __init__(self, lang: str, section: str = "") -> None:
        """Keys are looked for in `section` first."""
        with located("lang"):
            self.lang = one_of(lang, LANGUAGES)
        self._section = section

    def __call__(self, key: str, /, **values: object) -> str:
        known = phrases(self.lang)
        template = known.get(f"{self._section}.{key}") or known[key]
        return template.format(
            **{
                name: self.spoken(each) if isinstance(each, Phrase | list) else each
                for name, each in values.items()
            }
        )

    def spoken(self, words: object) -> str:
        """A list is joined by commas, and a tuple as sentences."""
        if isinstance(words, list | tuple):
            return self("comma" if isinstance(words, list) else "space").join(
                map(self.spoken, words)
            )
        return self(words.key, **words.values) if isinstance(words, Phrase) else str(words)

    def heads(self, *names: str) -> list[str]:
        return [self(f"head_{name}") for name in names]

    @property
    def for_page(self) -> "Text":
        return Text(self.lang, "page")

    def joined(self, sentences: Iterable[object]) -> str:
        return self.spoken(tuple(sentences))


def series(words: Sequence[object], last: str) -> object:
    """Such as "1, 4 or 9". `last` is `or`, `nor` or `and`."""
    *most, final = words
    key = f"series_{last}" + "_long" * (len(most) > 1)
    return Phrase(key, most=most, last=final) if most else final
