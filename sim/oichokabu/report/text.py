"""The wording of all output, in English and Japanese. It lives in `en.toml` and `ja.toml`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from oichokabu.inputs.errors import located
from oichokabu.inputs.files import read_toml
from oichokabu.inputs.typed import one_of

LANGUAGES = ("en", "ja")


@cache
def phrases(lang: str) -> dict[str, str]:
    return read_toml(Path(__file__).with_name(f"{lang}.toml"))


class Text:
    def __init__(self, lang: str) -> None:
        with located("lang"):
            self.lang = one_of(lang, LANGUAGES)

    def __call__(self, key: str, /, **values: object) -> str:
        return phrases(self.lang)[key].format(**values)

    def joined(self, sentences: Iterable[str]) -> str:
        return self("space").join(sentences)
