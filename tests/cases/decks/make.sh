#!/usr/bin/env bash
# Remakes this folder's files with FBPIC 0.26.1, in the environment of bench/peers/environment.yml.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cd "$work"
fbpic=(python "$here/../../../bench/peers/fbpic_step.py")

"${fbpic[@]}" "$here/from_lab.toml" --state-out "$here/from_lab.expected.h5"
cp diags/hdf5/data00000060.h5 "$here/from_lab.step_60.h5"
cp diags/lab_frame/hdf5/data00000001.h5 "$here/from_lab.lab_frame_1.h5"

cp "$here/window.toml" .
for ranks in 1 2; do
  folder=$here/window.ranks$ranks
  rm -rf checkpoints "$folder"
  mpirun -n $ranks "${fbpic[@]}" window.toml
  cp -r checkpoints "$folder"
  { echo "restart = '$folder'" && cat window.toml; } >again.toml
  mpirun -n $ranks "${fbpic[@]}" again.toml --state-out "$folder.expected.h5"
  # On a CPU, FBPIC loses the ids of particles that go to the next rank.
  sed -i /^track/d window.toml
done

# Of the random species, only the moments are kept, and the bunch's field summed along z.
"${fbpic[@]}" "$here/random.toml" --state-out random.h5
python - "$here/random.expected.json" <<'PYTHON'
import json, sys, h5py, numpy as np
state, kept = h5py.File("random.h5"), {}
for name, group in state["species"].items():
    values = [group[key][...] for key in ("x", "y", "z", "ux", "uy", "uz")]
    kept[name] = {"count": len(group["w"]), "weight": group["w"][...].sum(),
                  "mean": np.mean(values, axis=1).tolist(), "covariance": np.cov(values).tolist()}
kept["Er"] = state["fields/Er"][0, :, 4].real.sum()
json.dump(kept, open(sys.argv[1], "w"))
PYTHON
