# The Python package's library, which pip builds: the emulator, the checks, and the catalog's entries
# and references. It has none of the kernels, and so needs no CUDA toolkit and few libraries.
cmake_minimum_required(VERSION 3.25)
project(kassay_python LANGUAGES C CXX)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)

find_package(Boost 1.74 CONFIG QUIET COMPONENTS context)
find_package(Eigen3 QUIET NO_MODULE)
find_package(fmt QUIET)
find_package(HDF5 QUIET COMPONENTS C)
find_package(nlohmann_json QUIET)
foreach(package Boost Eigen3 fmt HDF5 nlohmann_json)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "kassay needs ${package}. On Debian or Ubuntu, this installs all that it needs:\n"
      "  apt install g++ libboost-context-dev libeigen3-dev libfmt-dev libhdf5-dev nlohmann-json3-dev")
  endif()
endforeach()
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(${root}/cmake/Backtrace.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

# Most of a file's time goes in the libraries' headers, so each folder is built as one file.
set(folders catalog reference python/native python/native/nvvm
  harness/core harness/core/process harness/support harness/verify harness/verify/plan
  emulator/api emulator/checks emulator/counts emulator/device emulator/graphs emulator/memory
  emulator/runtime emulator/textures)
foreach(folder IN LISTS folders)
  file(GLOB files CONFIGURE_DEPENDS ${root}/${folder}/*.cpp)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
  list(APPEND sources ${files})
endforeach()
# These write results, which name the kernels' libraries, or supervise a command line.
list(FILTER sources EXCLUDE REGEX "/harness/.*/(context|results|reach|supervisor)\\.cpp$")

set(others emulator/program/formats.cpp emulator/program/reporter.cpp kernels/nufft/windows.cpp
  kernels/runtime/context.cpp kernels/runtime/gpu.cu kernels/runtime/host.cpp kernels/runtime/nvtx.cpp)
list(TRANSFORM others PREPEND ${root}/)
set_source_files_properties(${root}/kernels/runtime/gpu.cu PROPERTIES
  LANGUAGE CXX INCLUDE_DIRECTORIES ${root}/emulator/include)

add_library(kassay MODULE ${sources} ${others})
set_target_properties(kassay PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(kassay PRIVATE ${root} ${root}/include)
target_include_directories(kassay SYSTEM PRIVATE ${BACKTRACE_INCLUDE_DIR})
target_compile_definitions(kassay PRIVATE KASSAY_REFERENCES_ONLY KASSAY_SHIPPED=true EIGEN_DONT_VECTORIZE)
target_compile_options(kassay PRIVATE -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
target_link_libraries(kassay PRIVATE Boost::context Eigen3::Eigen fmt::fmt HDF5::HDF5
  nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX ${BACKTRACE_LIBRARY})
target_link_options(kassay PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(kassay PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kassay LIBRARY DESTINATION kassay)
