"""Full disks and damaged files."""

import os
import subprocess
import sys
import zipfile

import numba
import pytest

import textkin as tk
from textkin.core import jit
from textkin.counting.index_file import IndexFile

posix = pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")

KERNEL = """
from textkin.core.jit import kernel

@kernel
def scaled(number):
    return {factor} * number
"""


def run_python(code, largest_file=None, **options):
    """With `largest_file`, a write past that many bytes fails, as it would on a full disk."""
    if largest_file is not None:
        code = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({largest_file}, {largest_file}))\n{code}"
    run = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, **options)
    return run.returncode, run.stdout, run.stderr


@pytest.fixture
def run_kernel(tmp_path):
    """Call a kernel in a new process, which prints the result and how often the disk cache served."""

    def run(factor=2, largest_file=None):
        sample, source = tmp_path / "sample.py", KERNEL.format(factor=factor)
        if not sample.exists() or sample.read_text() != source:  # older releases of Numba go by the file's time
            sample.write_text(source)
        code = "from sample import scaled; print(scaled(21), scaled.stats.cache_hits.total())"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return run_python(code, largest_file, cwd=tmp_path, env=environment)

    return run


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share_left", [0, 0.5])
def test_a_damaged_cache_of_compiled_code_is_renewed(run_kernel, tmp_path, suffix, share_left):
    run_kernel()
    (file,) = tmp_path.glob(f"cache/*/sample.*.{suffix}")
    os.truncate(file, int(file.stat().st_size * share_left))
    assert run_kernel() == (0, "42 0\n", "")
    assert run_kernel() == (0, "42 1\n", "")


@posix
def test_compiling_needs_no_room_on_disk(run_kernel):
    assert run_kernel(largest_file=0) == (0, "42 0\n", "")


@posix
def test_a_half_saved_cache_does_not_bring_back_old_code(run_kernel, tmp_path):
    run_kernel(factor=2)
    (index,) = tmp_path.glob("cache/*/sample.*.nbi")
    room_for_the_index_alone = index.stat().st_size + 100
    assert run_kernel(factor=3, largest_file=room_for_the_index_alone) == (0, "63 0\n", "")
    assert run_kernel(factor=3) == (0, "63 0\n", "")


def test_others_can_compile_a_function_that_has_no_module():
    assert jit.kernel  # importing it installs a listener that hears of every compilation
    assert numba.njit(eval("lambda: 1", {}))() == 1


@posix
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize(("rows", "largest_file"), [(3, 0), (20_000, 0), (20_000, 30_000)])
def test_a_full_disk_gives_one_error_and_leaves_the_old_file(tmp_path, suffix, rows, largest_file):
    target = tmp_path / f"table.{suffix}"
    target.write_text("old")
    code = f"""
import pandas as pd, textkin as tk
try:
    tk.write(pd.DataFrame({{"number": range({rows})}}), {target.name!r})
except tk.TextkinError as error:
    print(error)"""
    message = f"{target.name} cannot be written: File too large. Choose another place.\n"
    assert run_python(code, largest_file, cwd=tmp_path) == (0, message, "")
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


@pytest.fixture
def index(letters, tmp_path):
    tk.index(letters, tmp_path / "letters.textkin")
    return tmp_path / "letters.textkin"


def flip(path, position, bit):
    content = bytearray(path.read_bytes())
    content[position] ^= 1 << bit
    path.write_bytes(content)


@pytest.mark.parametrize("name", ["capitals.npy", "texts.json", "fingerprints.npy"])
def test_a_renamed_member_of_an_index_is_damage(index, cli, name):
    flip(index, index.read_bytes().rindex(name.encode()), bit=0)
    run = cli("kwic", index, "ship")
    assert (run.code, run.out) == (2, "")
    assert "letters.textkin is damaged" in run.err
    assert "run textkin index again" in run.err
    with pytest.raises(tk.TextkinError, match=r"is damaged.* run tk\.index again"):
        tk.load(index)


def test_no_flipped_bit_in_the_directory_of_an_index_loses_a_member(monkeypatch, index):
    monkeypatch.setattr("textkin.counting.index_file.MAY_MAP", False)
    with zipfile.ZipFile(index) as archive:
        names, directory = archive.namelist(), archive.start_dir
    for position in range(directory, index.stat().st_size):
        for bit in range(8):
            flip(index, position, bit)
            try:
                file = IndexFile(str(index))
            except tk.TextkinError as error:
                assert "is damaged" in str(error)
            else:
                assert all(name in file for name in names), (position, bit)
            flip(index, position, bit)
