import subprocess
import sys
import zipfile
from fnmatch import filter as matching
from pathlib import Path

from tests.support.store import git

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_dashboard_the_static_files_and_every_file_of_the_packages(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()

    for asset in ("dashboard/index.html", "dashboard/assets/*.js", "admin/css/base.css", "ninja/swagger-ui-bundle.js"):
        assert matching(names, f"helix_site/assets/{asset}"), asset
    tracked = git(ROOT, "ls-files", "helix_site", "mcp_bridge", "memory", "strands", "sdks/python/helix_sdk").split()
    assert "memory/migrations/0001_initial.py" in tracked
    assert {path.removeprefix("sdks/python/") for path in tracked} <= set(names)
