# kassay_kernels has the cpu kernels and, with the toolkit, the cuda ones. kassay_emulated_kernels
# is the same .cu files built for the emulator.

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS *.cu)

add_library(kassay_kernels STATIC ${host_sources})
kassay_include_directories_of(kernels directories)
target_include_directories(kassay_kernels PRIVATE ${directories})
target_link_libraries(kassay_kernels
  PUBLIC kassay_headers
  PRIVATE OpenMP::OpenMP_CXX PkgConfig::FFTW PkgConfig::OPENBLAS PkgConfig::HIGHWAY ${CMAKE_DL_LIBS}
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(KASSAY_CUDA)
  target_sources(kassay_kernels PRIVATE ${cuda_sources})
  target_compile_definitions(kassay_kernels PUBLIC KASSAY_WITH_CUDA)
  target_link_libraries(kassay_kernels PRIVATE CUDA::cudart_static CUDA::cufft CUDA::cublas CUDA::nvtx3)
  set_target_properties(kassay_kernels PROPERTIES
    KASSAY_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" EXPORT_PROPERTIES KASSAY_CUDA_ARCHITECTURES)
endif()

kassay_add_emulated(kassay_emulated_kernels
  SOURCES ${cuda_sources}
  INCLUDE_DIRECTORIES ${directories} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(kassay_emulated_kernels PRIVATE kassay_kernels)
