#!/usr/bin/env bash
# Remakes this folder's files with FBPIC 0.26.1's own diagnostics, in the environment of
# bench/peers/environment.yml.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cd "$work"
fbpic=(python "$here/../../../bench/peers/fbpic_step.py" "$here/boosted_lab.toml")

"${fbpic[@]}"
cp diags/lab_frame/hdf5/data00000002.h5 "$here/fbpic_lab_frame_2.h5"
cp diags/hdf5/data00000040.h5 "$here/fbpic_step_40.h5"

rm -r diags
mpirun -n 2 "${fbpic[@]}"
cp diags/lab_frame/hdf5/data00000002.h5 "$here/fbpic_lab_frame_2.ranks2.h5"
