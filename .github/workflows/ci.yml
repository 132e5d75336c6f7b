# Everything that a change to kassay must pass. For a workflow to copy, see examples.yml.
name: ci
on: [push, pull_request]
permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      # Without git, the checkout would be no repository, and the linters would find no files.
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates curl git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      # Only the lack of a GPU may skip a test, and Debian's own nvcc is too old for C++20.
      - name: Install the CUDA toolkit, with no driver
        run: |
          curl -fsSL -o /tmp/cuda-keyring.deb \
            https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i /tmp/cuda-keyring.deb
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends \
            cuda-{nvcc,cudart-dev,cccl,nvtx}-13-0 lib{cublas,cufft}-dev-13-0
          echo /usr/local/cuda-13.0/bin >>"$GITHUB_PATH"
      - run: .ci/run
