# Compilers, their flags, and whether the CUDA toolkit is used.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(CheckLanguage)
check_language(CUDA)
include(CMakeDependentOption)
cmake_dependent_option(KASSAY_CUDA "Build the cuda back end" ON CMAKE_CUDA_COMPILER OFF)
option(KASSAY_WERROR "Treat compiler warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KASSAY_WERROR})

if(KASSAY_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "GPU architectures")
    endif()
  endif()
  enable_language(CUDA)
  # CMake knows this flag only from 3.25.2 on.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  find_package(CUDAToolkit REQUIRED)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
set(CMAKE_CUDA_COMPILER_LAUNCHER
  ${CMAKE_CURRENT_LIST_DIR}/record_resources.sh ${CMAKE_OBJCOPY} ${CMAKE_CXX_COMPILER_LAUNCHER})

# For the parts in which little time is spent, so that they compile fast.
set(KASSAY_QUICK_BUILD $<$<CONFIG:Release>:-O1>)

# With no contraction, host code rounds alike on every processor: where a particle's cell or the
# moving window's next shift is a tie, that decides the result.
set(KASSAY_MATHS_FLAGS -ffp-contract=off -fno-math-errno)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:${KASSAY_MATHS_FLAGS};-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wno-missing-field-initializers>")
