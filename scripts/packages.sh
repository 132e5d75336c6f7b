# shellcheck shell=bash
# What kassay needs from Debian and PyPI, and how ./run gets it.

# shellcheck disable=SC2034
build_packages=(
  g++ cmake ninja-build ccache pkgconf python3-venv
  libbenchmark-dev libboost-context-dev libcli11-dev libeigen3-dev libfftw3-dev libfmt-dev
  libgmock-dev libgtest-dev libhdf5-dev libhwy-dev libopenblas-openmp-dev librapidcheck-dev
  libtomlplusplus-dev nlohmann-json3-dev
)

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null && return 0
  cat >&2 <<MESSAGE
Could not install: ${missing[*]}
Install their like yourself and use CMake directly or, with no need for root, use environment.yml:
  conda env create -f environment.yml && conda activate kassay && ./run
MESSAGE
  return 4
}

install_python_tools() {
  cmp -s requirements.txt build/python/requirements.txt && return 0
  echo "Installing requirements.txt with pip, in build/python" >&2
  python3 -m venv build/python &&
    build/python/bin/pip install --quiet --disable-pip-version-check -r requirements.txt &&
    cp requirements.txt build/python/
}
