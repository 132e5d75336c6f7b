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

# Unpacks Debian's nsys in build/nsys/bin. To install it would bring NVIDIA's driver too.
unpack_nsys() (
  [[ -x build/nsys/bin/nsys ]] && exit
  install_packages libssh-4
  mkdir -p build/nsys/{bin,lists/partial}
  cd build/nsys || exit
  echo "deb http://deb.debian.org/debian bookworm non-free" >sources.list
  apt=(apt-get -qq -o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts=/dev/null
    -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" download nsight-systems nsight-systems-target
  for package in ./*.deb; do dpkg-deb --extract "$package" .; done
  # nsys looks for its other half beside its own folder.
  ln -sf /usr/lib/x86_64-linux-gnu/libssh.so.4 usr/lib/x86_64-linux-gnu/
  ln -sfn "$PWD/usr/lib/nsight-systems/host-linux-x64" usr/lib/x86_64-linux-gnu/nsight-systems/
  ln -s "$PWD/usr/lib/x86_64-linux-gnu/nsight-systems/target-linux-x64/nsys" bin/
)

# Thrust, CUB and libcu++ come with the CUDA toolkit. Debian's own are too old.
install_cccl() {
  [[ -d /usr/local/cuda/include/cccl || -d build/cccl/nvidia ]] && return 0
  echo "Installing NVIDIA's CCCL with pip, in build/cccl" >&2
  python3 -m venv build/python &&
    build/python/bin/pip install --quiet --disable-pip-version-check --target build/cccl nvidia-cuda-cccl==13.0.85
}

install_python_tools() {
  cmp -s requirements.txt build/python/requirements.txt && return 0
  echo "Installing requirements.txt with pip, in build/python" >&2
  python3 -m venv build/python &&
    build/python/bin/pip install --quiet --disable-pip-version-check -r requirements.txt &&
    cp requirements.txt build/python/
}

# Keeps its objects in build/wheel, so that the next time is quick.
install_python_package() {
  echo "Building and installing kassay's Python package, in build/python" >&2
  build/python/bin/pip install --quiet --disable-pip-version-check --no-build-isolation \
    --config-settings build-dir=build/wheel .
}
