# Nothing here is timed, so it is built for a short compile.
add_compile_options($<$<CONFIG:Release>:-O1>)

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${KASSAY_MATHS_FLAGS})
string(JOIN "," architectures ${CMAKE_CUDA_ARCHITECTURES})
add_custom_target(kassay_build_info
  COMMAND ${CMAKE_COMMAND}
    -Dsource=${PROJECT_SOURCE_DIR} -Doutput=${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp
    -Dversion=${PROJECT_VERSION} -Dbuild_type=${CMAKE_BUILD_TYPE} -Dflags=${flags}
    "-Dcompiler=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    -Dcuda_compiler=${CMAKE_CUDA_COMPILER_VERSION} -Dcuda_architectures=${architectures}
    -P ${PROJECT_SOURCE_DIR}/cmake/WriteBuildInfo.cmake
  BYPRODUCTS build_info.cpp
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(kassay_harness STATIC ${sources} build_info.cpp)
target_link_libraries(kassay_harness
  PUBLIC kassay_emulated_kernels kassay_kernels Boost::headers fmt::fmt benchmark::benchmark
         nlohmann_json::nlohmann_json
  PRIVATE HDF5::HDF5 OpenMP::OpenMP_CXX PkgConfig::FFTW PkgConfig::OPENBLAS PkgConfig::HIGHWAY)

# Entries register themselves, so an archive would lose them.
file(GLOB sources CONFIGURE_DEPENDS catalog/*.cpp)
add_library(kassay_catalog OBJECT ${sources})
target_link_libraries(kassay_catalog PUBLIC kassay_harness kassay_reference)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(kassay ${sources})
target_link_libraries(kassay PRIVATE kassay_catalog CLI11::CLI11)

add_executable(bench benchmark_main.cpp)
target_link_libraries(bench PRIVATE kassay_catalog)
