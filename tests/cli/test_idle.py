import subprocess
import sys


def test_a_run_with_nothing_new_imports_no_heavy_library(tmp_path):
    (tmp_path / "log.csv").write_text("rater,item,label\nr1,a,present\n")
    (tmp_path / "rules.yaml").write_text("sources: [log.csv]\nweekly_report: off\n")
    command = [sys.executable, "-X", "importtime", "-m", "monitor", "run", "--once"]

    def heavy_imports():
        listing = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return {"numpy", "pandas", "scipy", "matplotlib"} & set(listing.stderr.split())

    assert "numpy" in heavy_imports()
    assert not heavy_imports()
