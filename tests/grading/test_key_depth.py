"""Long dotted keys are refused before the parser sees them."""

import pytest

from exactmines.core.errors import UsageError
from exactmines.grading.rubric import check_key_depth, parse_rubric

DOTS = "a." * 10_000 + "a"


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}", "x = {{ y = '''#'''', {} = 1 }}"])
@pytest.mark.parametrize("key", [DOTS, "\"#\" . 'b'." * 9 + "c"], ids=["bare", "quoted"])
def test_a_long_key_is_refused(form, key):
    with pytest.raises(UsageError, match=r"^line 2 of the rubric has a key of more than 16 dotted parts"):
        parse_rubric(f"points = 1\n{form.format(key)}".encode())


@pytest.mark.parametrize("form", ["# {}", 'x = "\\"{}"', "x = '{}'", 'x = """\n{}"""', "x = '''\n{}'''", '["{}"]'])
def test_dots_in_text_do_not_count(form):
    with pytest.raises(UsageError, match=r"^line 9 "):
        check_key_depth(form.format(DOTS) + "\n" * (8 - form.count("\n")) + DOTS)
