"""kassay's files against h5py and the peers' comparison script."""

import sys

import h5py
import numpy as np
import pytest


def rewrite(source, target, convert, **options):
    with h5py.File(source) as old, h5py.File(target, "w") as new:
        new.attrs.update(old.attrs)
        for group in ("in", "out"):
            for name, dataset in old[group].items():
                values = convert(np.asarray(dataset[()]))
                new.create_dataset(
                    f"{group}/{name}", data=values, **(options if values.ndim else {})
                )


@pytest.mark.parametrize("name", ["particles.sort.long", "particles.gather.cubic_edges_nm3"])
@pytest.mark.parametrize(
    ("convert", "options"),
    [
        (lambda a: a, {"compression": "gzip", "shuffle": True}),
        (lambda a: a.astype(a.dtype.newbyteorder(">")), {}),
        (lambda a: a.astype(np.int32) if a.dtype == np.int64 else a, {}),
        (lambda a: a.astype(np.uint32) if a.dtype == np.int64 else a, {}),
    ],
    ids=["compressed", "big-endian", "int32", "uint32"],
)
def test_a_case_passes_however_it_was_saved(run, tmp_path, cases, name, convert, options):
    rewrite(cases / f"pic/{name}.h5", tmp_path / "case.h5", convert, **options)
    done = run("kassay", "verify", "--case", "case.h5", "--backend", "cpu")
    assert done.stdout.endswith("1 passed, 0 failed, 0 skipped\n")


@pytest.mark.parametrize(
    ("version", "message"),
    [(2, "format_version is 2; expected 1, so this file needs a newer"), ("1", "not a number")],
)
def test_another_format_version_is_refused(run, tmp_path, cases, version, message):
    rewrite(cases / "pic/fields.erase.nm2.h5", tmp_path / "case.h5", lambda a: a)
    with h5py.File(tmp_path / "case.h5", "r+") as case:
        case.attrs["format_version"] = version
    assert message in run("kassay", "verify", "--case", "case.h5", status=2).stderr


@pytest.mark.parametrize("name", ["periodic_cubic", "lwfa_small"])
def test_compare_states_accepts_a_state(run, cases, name):
    run("kassay", "step", cases / f"step/{name}.toml", "--state-out", "state.h5")
    script = cases / "../../bench/peers/compare_states.py"
    assert (
        "\nMATCH"
        in run(sys.executable, script, cases / f"step/{name}.expected.h5", "state.h5").stdout
    )
