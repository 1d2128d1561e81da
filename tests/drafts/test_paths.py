import ntpath

import pytest

from plan_gates.drafts.screening import is_below, native


@pytest.mark.parametrize("sent", ["c:\\shop\\a.md", "c:/shop/a.md", "/c:/shop/a.md", "c:\\shop/docs\\..\\a.md"])
def test_each_spelling_of_a_windows_path(sent):
    assert native(sent, ntpath) == "c:\\shop\\a.md"


@pytest.mark.parametrize(
    ("path", "expected"),
    [("c:/Shop/a.md", True), ("D:/shop/a.md", False), ("C:/shop2/a.md", False), ("//host/shop/a.md", False)],
)
def test_another_drive_or_share_is_not_below(path, expected):
    assert is_below(native(path, ntpath), "C:\\shop", ntpath) is expected


def test_a_backslash_in_a_real_name_stays(tmp_path):
    (tmp_path / "a\\b.md").touch()
    assert native(f"{tmp_path}/a\\b.md") == f"{tmp_path}/a\\b.md"
    assert native(f"{tmp_path}/a\\c.md") == f"{tmp_path}/a/c.md"
