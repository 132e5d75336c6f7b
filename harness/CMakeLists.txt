add_compile_options(${KASSAY_QUICK_BUILD})

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(kassay_support STATIC ${sources})
kassay_part(support kassay_support)
target_link_libraries(kassay_support PUBLIC Boost::headers fmt::fmt nlohmann_json::nlohmann_json)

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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp)
add_library(kassay_core STATIC ${sources} build_info.cpp)
kassay_part(core kassay_core)
target_link_libraries(kassay_core
  PUBLIC kassay_support kassay_emulated_kernels kassay_kernels
  PRIVATE HDF5::HDF5 OpenMP::OpenMP_CXX PkgConfig::FFTW PkgConfig::OPENBLAS PkgConfig::HIGHWAY)
if(KASSAY_CUDA)
  target_include_directories(kassay_core SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS verify/*.cpp)
add_library(kassay_verify STATIC ${sources})
kassay_part(verify kassay_verify)
target_link_libraries(kassay_verify PUBLIC kassay_core)
