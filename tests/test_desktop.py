import configparser
import shutil
import subprocess
import sys

import pytest

from explorer.cli import main
from explorer.desktop_entry import APP_ID

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="menu entries are for Linux")


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my $100% env/python")
    assert main(["install-desktop"]) == 0
    return tmp_path


def test_the_entry_starts_this_python_and_can_be_removed(installed):
    entry = configparser.RawConfigParser()
    entry.read(installed / "applications" / f"{APP_ID}.desktop")
    assert entry["Desktop Entry"]["Exec"] == r'"/my \\$100%% env/python" -P -m explorer %F'
    assert len(list(installed.rglob(f"{APP_ID}*"))) == 4
    assert main(["install-desktop", "--remove"]) == 0
    assert not list(installed.rglob(f"{APP_ID}*"))


@pytest.mark.parametrize(
    ("command", "place"),
    [
        (["desktop-file-validate"], f"applications/{APP_ID}.desktop"),
        (["appstreamcli", "validate", "--no-net"], f"metainfo/{APP_ID}.metainfo.xml"),
        (["update-mime-database"], "mime"),
    ],
)
def test_the_files_pass_their_validators(installed, command, place):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    result = subprocess.run([*command, installed / place], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
