"""Which files below a folder count."""

import pytest

from site_gen.layout import paths_under


@pytest.mark.parametrize("link", ["a", "z"])
def test_a_folder_is_listed_by_its_own_name_beside_a_link_to_it(tmp_path, link):
    (tmp_path / "real").mkdir()
    (tmp_path / "real/x.svg").touch()
    (tmp_path / link).symlink_to("real")
    assert list(paths_under(tmp_path)) == ["real/x.svg"]
