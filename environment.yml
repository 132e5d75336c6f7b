# Everything that kassay builds with, for a machine without apt or root:
#   conda env create -f environment.yml && conda activate kassay && ./run
# The CUDA toolkit and MPI are taken from the machine, if it has them.
name: kassay
channels: [conda-forge]
dependencies:
  - gxx=12
  - gcc=12
  - cmake>=3.25
  - ninja
  - ccache
  - pkg-config
  - python=3.11
  - benchmark
  - cccl=3.0
  - cli11
  - eigen=3.4
  - fftw
  - fmt
  - gmock
  - gtest
  - hdf5=*=nompi*
  - libboost-devel
  - libhwy
  - nlohmann_json
  - openblas=*=openmp*
  - rapidcheck
  - tomlplusplus
