"""Words for commands that we advise, which the user will paste into sh, cmd.exe or PowerShell."""

import re
import sys


def shell_word(word: str) -> str:
    """Double quotes work in all three alike, unless one of them sees something special in the word."""
    import shlex
    import subprocess

    on_windows = sys.platform == "win32"
    if re.fullmatch(r"[\w+=:./\\-]+" if on_windows else r"[\w+=:./-]+", word):
        return word
    if not re.search(r'"|\\\Z' if on_windows else r'["\\$`!]', word):
        return f'"{word}"'
    return subprocess.list2cmdline([word]) if on_windows else shlex.quote(word)
