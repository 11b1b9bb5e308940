"""Running a page of the manual as a reader would."""

import io
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

from helpers import invoke


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def shown_and_printed(page):
    """Runs its blocks in the working folder. Each `text` block shows what was printed last.

    A block that starts with a file name in a comment is saved under that name.
    """
    names, printed = {}, ""
    for language, code in blocks(page):
        if named := re.match(r"# (\S+\.\w+)\n", code):
            Path(named[1]).write_text(code, "utf-8")
        elif language == "python":
            with redirect_stdout(io.StringIO()) as output:
                exec(code, names)
            printed = output.getvalue()
        elif language == "sh":
            for command in re.findall(r"\boichokabu (.*)", code):
                result = invoke(*shlex.split(command))
                assert result.exit_code == 0, result.stderr
                printed = result.stdout
        elif language == "text":
            yield code, printed


def is_excerpt(shown, printed):
    """`...` stands for lines that are left out, or for the end of one."""

    def plain(text):
        timeless = re.sub(r"^(Dealt [\d,]+ rounds|[\d,]+局を).*", r"\1", text, flags=re.MULTILINE)
        return "".join(f"{' '.join(line.split())}\n" for line in timeless.splitlines())

    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else re.escape(line).replace(r"\ \.\.\.", ".*") + "\n"
        for line in plain(shown).splitlines()
    )
    return bool(re.fullmatch(pattern, plain(printed)))
