cmake_minimum_required(VERSION 3.25)
project(kassay VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Proves GPU kernels right, then measures how fast they are")

include(cmake/Toolchain.cmake)
include(cmake/KernelDependencies.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Program.cmake)
include(cmake/Layout.cmake)
cmake_dependent_option(KASSAY_MPI "Run the step on several ranks" ON MPI_CXX_FOUND OFF)

# Findings know the toolkit's headers by this path.
set(kassay_toolkit_path lib/kassay/cuda)

add_subdirectory(include)
add_subdirectory(emulator)
add_subdirectory(kernels)
add_subdirectory(reference)
add_subdirectory(harness)
add_subdirectory(catalog)
add_subdirectory(simulation)
add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(python/native)
include(cmake/Install.cmake)

option(KASSAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
if(KASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
