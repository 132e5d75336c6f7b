"""Holds the CUDA kernels of the installed FBPIC to kassay's catalog."""

import argparse
import sys
from typing import Any

import fields
import kassay
import particles
import upstream

# The cubic shapes mirror two columns about the axis, and wrap a row only once.
TWO_CELLS = {"Nz": [8, 2, 13, 64], "Nr": [5, 2, 40]}
TWO_MODES = TWO_CELLS | {"Nm": [2]}
NEAR_THE_BOX = {"cloud": ["sorted", "shuffled", "one_cell"]}
LINEAR = {"shape": [1]}

# A kernel of the catalog, its launcher, and the only values that FBPIC takes on some axes.
CHECKS: list[tuple[str, upstream.Launcher, dict[str, Any]]] = [
    ("particles.push_position", particles.push_position, {}),
    ("particles.push_momentum", particles.push_momentum, {}),
    ("particles.gather", particles.gather_two_modes, TWO_MODES),
    ("particles.gather", particles.gather_each_mode, TWO_CELLS),
    ("particles.deposit_charge", particles.deposit_two_modes, TWO_MODES),
    ("particles.deposit_charge", particles.deposit_each_mode, TWO_CELLS),
    ("particles.deposit_charge", particles.deposit_unsorted, LINEAR),
    ("particles.deposit_current", particles.deposit_two_modes, TWO_MODES),
    ("particles.deposit_current", particles.deposit_each_mode, TWO_CELLS),
    ("particles.deposit_current", particles.deposit_unsorted, LINEAR),
    ("particles.cell_index", particles.cell_index, NEAR_THE_BOX),
    ("particles.sort", particles.sort, {}),
    ("particles.permute", particles.permute, {}),
    ("exchange.split_particles", particles.split, {}),
    ("array.copy", particles.copy, {}),
    ("array.copy_range", particles.copy_range, {}),
    ("diag.extract_array", particles.extract_array, {}),
    ("diag.extract_particles", particles.extract_particles, {}),
    ("diag.extract_slice", fields.extract_slice, {}),
    ("fields.erase", fields.erase, {}),
    ("fields.divide_by_volume", fields.divide_by_volume, {}),
    ("fields.filter", fields.filter_field, {}),
    ("fields.push_rho", fields.push_rho, {}),
    ("fields.correct_currents", fields.correct_currents, {}),
    ("fields.correct_currents_comoving", fields.correct_currents_comoving, {}),
    ("fields.push_eb", fields.push_eb, {}),
    ("fields.push_eb_comoving", fields.push_eb_comoving, {}),
    ("fields.push_pml", fields.push_pml, {}),
    ("fields.push_pml_comoving", fields.push_pml_comoving, {}),
    ("transform.rt_to_pm", fields.rt_to_pm, {}),
    ("transform.pm_to_rt", fields.pm_to_rt, {}),
    ("boundary.shift_spectral", fields.shift_spectral, {}),
    ("boundary.damp_pml", fields.damp_pml, {}),
    ("boundary.damp_z", fields.damp_z, {"Nc": [6, 10]}),
    ("exchange.pack", fields.pack, {}),
    ("exchange.replace", fields.replace_guards, {}),
    ("exchange.add", fields.add_guards, {"Nc": [1, 3]}),
]

# Where FBPIC does not give the catalog's result. docs/python.md says which is right.
DIFFERENCES: list[tuple[str, upstream.Launcher, dict[str, Any]]] = [
    ("boundary.wrap_particles", particles.wrap, {"positions": ["edges"], "N": [2]}),
    ("boundary.wrap_particles", particles.wrap, {"positions": ["near"]}),
    ("particles.cell_index", particles.cell_index, {"cloud": ["edges"]}),
    ("particles.gather", particles.gather_each_mode, {"shape": [3], "Nr": [1]}),
    ("particles.deposit_charge", particles.deposit_each_mode, {"shape": [3], "Nr": [1]}),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", default=[""], help="run only the checks with one in their title"
    )
    parser.add_argument("--differences", action="store_true", help="run the checks that fail")
    options = parser.parse_args()
    failures = 0
    for kernel, launcher, axes in DIFFERENCES if options.differences else CHECKS:
        title = f"{kernel} {launcher.__name__}"
        if not any(word in title for word in options.words):
            continue
        try:
            print(f"{title:60}{kassay.verify(kernel, launcher, axes=axes)}", flush=True)
        except kassay.VerificationError as failure:
            failures += 1
            print(f"{title:60}FAILED\n{failure}\n", flush=True)
    print(f"Ran {len(upstream.launched)} of FBPIC's kernels, with {failures} failed")
    return 1 if failures or not upstream.launched else 0


if __name__ == "__main__":
    sys.exit(main())
