#!/usr/bin/env bash
# Installs the peers under the folder given: conda-forge's releases in conda/, and PyPI's in pypi/.
set -euo pipefail
here=$(dirname "$0")
folder=$(realpath -m "$1")

if ! cmp -s "$here/environment.yml" "$folder/environment.yml"; then
  if ! command -v micromamba >/dev/null; then
    echo "The peers are installed with micromamba, which is not on the PATH. conda-forge has it." >&2
    exit 4
  fi
  echo "Installing the peers from conda-forge, in $folder/conda" >&2
  rm -rf "$folder/conda"
  micromamba create --yes --quiet --override-channels --channel conda-forge \
    --prefix "$folder/conda" --file "$here/environment.yml" >&2
  cp "$here/environment.yml" "$folder/"
fi

if ! cmp -s "$here/requirements.txt" "$folder/requirements.txt"; then
  echo "Installing the peers from PyPI, in $folder/pypi" >&2
  rm -rf "$folder/pypi"
  "$folder/conda/bin/python" -m pip install --quiet --no-deps --root-user-action ignore \
    --target "$folder/pypi" --requirement "$here/requirements.txt" >&2
  cp "$here/requirements.txt" "$folder/"
fi
