# Checks CUDA kernels on a runner that has no GPU and no CUDA toolkit. For your own project, copy
# this, check kassay out beside your code, and put your folder in place of `examples`.
name: kernels
on: [push, pull_request]
permissions:
  contents: read

jobs:
  emulated:
    runs-on: ubuntu-latest
    container: debian:12
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install the libraries
        run: |
          # shellcheck source=scripts/packages.sh
          source scripts/packages.sh
          install_packages "${build_packages[@]}"
      - id: kassay
        uses: actions/cache@v4
        with:
          path: installed
          key: kassay-${{ hashFiles('CMakeLists.txt', 'cmake/**', 'include/**', 'emulator/**', 'kernels/**', 'reference/**', 'harness/**', 'catalog/**', 'simulation/**', 'bench/**', 'cli/**') }}
      - name: Install kassay
        if: steps.kassay.outputs.cache-hit != 'true'
        run: |
          cmake --preset host -DKASSAY_TESTS=OFF
          cmake --build build-host
          cmake --install build-host --prefix installed
      - name: Build the kernels
        run: |
          cmake -S examples -B build-examples -G Ninja -DCMAKE_PREFIX_PATH="$PWD/installed"
          cmake --build build-examples
      - name: Check them
        run: ctest --test-dir build-examples --output-on-failure --output-junit junit.xml
      - name: Publish the JUnit file, and the inputs of any failures
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: kernel-checks
          path: |
            build-examples/junit.xml
            build-examples/kassay-failures
