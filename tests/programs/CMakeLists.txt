# Whole programs, built by kassay-nvcc and run by test_programs.py. Each checks its own results, and
# marks the lines of any findings that it must give.

file(GLOB programs CONFIGURE_DEPENDS *.cu)
set(options -std=c++17 -arch=sm_90 -rdc=true --extended-lambda -lcublas -lcublasLt -lcufft -lcurand)
if(CCACHE)
  set(launcher --kassay-launcher=${CCACHE})
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  set(program ${PROJECT_BINARY_DIR}/programs/${name})
  add_custom_command(OUTPUT ${program}
    COMMAND kassay::nvcc ${options} ${launcher} -MD -MF ${program}.d -MT ${program} ${source} -o ${program}
    DEPENDS ${source} kassay::nvcc
    DEPFILE ${program}.d
    COMMENT "Building emulated program ${name}"
    VERBATIM)
  add_custom_target(program_${name} ALL DEPENDS ${program})
  add_dependencies(program_${name} kassay_runtime)

  # Even with no GPU, this shows that they are real CUDA.
  if(KASSAY_CUDA AND NOT name MATCHES "faults$")
    add_executable(gpu_${name} ${source})
    target_compile_options(gpu_${name} PRIVATE --extended-lambda)
    target_link_libraries(gpu_${name} PRIVATE CUDA::cublas CUDA::cublasLt CUDA::cufft CUDA::curand)
    set_target_properties(gpu_${name} PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 17
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
  endif()
endforeach()
