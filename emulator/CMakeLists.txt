# The emulator: kassay-nvcc, and the library that emulated code calls. With the headers they make a
# folder that build systems take for a CUDA toolkit.

set(toolkit ${PROJECT_BINARY_DIR}/${kassay_toolkit_path})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS rewriter/*.cpp)
add_library(kassay_rewriter STATIC ${sources})
target_compile_options(kassay_rewriter PRIVATE ${KASSAY_QUICK_BUILD})

file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(kassay_nvcc ${sources})
target_link_libraries(kassay_nvcc PRIVATE kassay_rewriter ${CMAKE_DL_LIBS})
target_compile_definitions(kassay_nvcc PRIVATE KASSAY_VERSION="${PROJECT_VERSION}")
target_compile_options(kassay_nvcc PRIVATE ${KASSAY_QUICK_BUILD})
set_target_properties(kassay_nvcc PROPERTIES
  OUTPUT_NAME nvcc EXPORT_NAME nvcc RUNTIME_OUTPUT_DIRECTORY ${toolkit}/bin)
add_executable(kassay::nvcc ALIAS kassay_nvcc)

file(GLOB sources CONFIGURE_DEPENDS
  api/*.cpp checks/*.cpp counts/*.cpp device/*.cpp graphs/*.cpp libraries/*.cpp memory/*.cpp runtime/*.cpp textures/*.cpp)
add_library(kassay_emulator STATIC ${sources})
set_target_properties(kassay_emulator PROPERTIES POSITION_INDEPENDENT_CODE ON)
# These spend their time elsewhere.
file(GLOB sources api/*.cpp graphs/*.cpp libraries/blas*.cpp libraries/cu*.cpp)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${KASSAY_QUICK_BUILD}")
# A sanitizer would not follow it from one fiber's stack to the next.
target_compile_options(kassay_emulator PRIVATE -fno-sanitize=all -fno-semantic-interposition)
include(${PROJECT_SOURCE_DIR}/cmake/Backtrace.cmake)
target_include_directories(kassay_emulator SYSTEM PRIVATE ${BACKTRACE_INCLUDE_DIR})
target_link_libraries(kassay_emulator
  PUBLIC kassay_headers
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Boost::context fmt::fmt PkgConfig::FFTW ${BACKTRACE_LIBRARY})

# What whole programs link, so that they and their shared libraries have one device. With no soname,
# a program records where it is, and needs no search path.
file(GLOB sources CONFIGURE_DEPENDS program/*.cpp)
add_library(kassay_runtime SHARED ${sources})
target_compile_options(kassay_runtime PRIVATE ${KASSAY_QUICK_BUILD})
target_link_libraries(kassay_runtime PRIVATE
  $<LINK_LIBRARY:WHOLE_ARCHIVE,kassay_emulator> fmt::fmt nlohmann_json::nlohmann_json)
target_link_options(kassay_runtime PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(kassay_runtime PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${toolkit}/lib64)

kassay_part(emulator kassay_emulator kassay_rewriter kassay_nvcc kassay_runtime)
add_custom_target(kassay_toolkit DEPENDS kassay_nvcc kassay_runtime)

# Each of CUDA's libraries is a linker script for that one.
file(REMOVE_RECURSE ${toolkit}/include)
file(MAKE_DIRECTORY ${toolkit}/include ${PROJECT_BINARY_DIR}/bin)
foreach(library cuda cudadevrt cudart cublas cublasLt cudnn cufft cufftw culibos cupti curand cusolver
        cusparse nccl nvJitLink nvrtc nvToolsExt)
  foreach(file lib${library}.so lib${library}_static.a)
    file(CONFIGURE OUTPUT ${toolkit}/lib64/${file} CONTENT "INPUT(libkassay_runtime.so)\n")
  endforeach()
endforeach()

find_path(CCCL_INCLUDE_DIR cub/cub.cuh
  HINTS ${PROJECT_SOURCE_DIR}/build/cccl/nvidia/cu13/include ${CUDAToolkit_INCLUDE_DIRS}
  PATHS /usr/local/cuda/include PATH_SUFFIXES cccl REQUIRED)
# For find_package(CCCL). They are copies, since they look for the headers beside their real place.
string(REGEX REPLACE "/include(/cccl)?/?$" "" cccl_root ${CCCL_INCLUDE_DIR})
foreach(package cccl cub libcudacxx thrust)
  file(GLOB folders ${cccl_root}/lib*/cmake/${package})
  file(COPY ${folders} DESTINATION ${toolkit}/lib64/cmake)
endforeach()

file(GLOB headers CONFIGURE_DEPENDS include/*)

# Gives a header the other names by which programs include it, or its parts.
function(_kassay_alias_header header)
  foreach(name IN LISTS ARGN)
    set(alias ${CMAKE_CURRENT_BINARY_DIR}/aliases/${name}.h)
    file(CONFIGURE OUTPUT ${alias} CONTENT "#include <${header}>\n")
    list(APPEND headers ${alias})
  endforeach()
  set(headers ${headers} PARENT_SCOPE)
endfunction()
_kassay_alias_header(cuda_runtime_api.h builtin_types cuda_device_runtime_api device_types
  driver_functions driver_types host_defines surface_types texture_types vector_functions)
_kassay_alias_header(cuda_runtime.h device_atomic_functions device_functions math_functions)
_kassay_alias_header(cublas_v2.h cublas_api)
_kassay_alias_header(cusolver_common.h cusolverDn cusolverSp)
_kassay_alias_header(cusparse.h cusparse_v2)
_kassay_alias_header(nvtx3/nvToolsExt.h nvToolsExt)

foreach(folder cub cuda nv thrust)
  list(APPEND headers ${CCCL_INCLUDE_DIR}/${folder})
endforeach()
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  file(CREATE_LINK ${header} ${toolkit}/include/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../${kassay_toolkit_path}/bin/nvcc ${PROJECT_BINARY_DIR}/bin/kassay-nvcc SYMBOLIC)

# The component `nvcc` is all that whole programs need.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME nvcc)
set_target_properties(kassay_nvcc kassay_runtime PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kassay_nvcc EXPORT kassay RUNTIME DESTINATION ${kassay_toolkit_path}/bin)
install(TARGETS kassay_runtime LIBRARY DESTINATION ${kassay_toolkit_path}/lib64)
install(DIRECTORY ${toolkit}/lib64 DESTINATION ${kassay_toolkit_path} PATTERN libkassay_* EXCLUDE)
foreach(header IN LISTS headers)
  if(IS_DIRECTORY ${header})
    install(DIRECTORY ${header} DESTINATION ${kassay_toolkit_path}/include)
  else()
    install(FILES ${header} DESTINATION ${kassay_toolkit_path}/include)
  endif()
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/bin/kassay-nvcc DESTINATION bin)
