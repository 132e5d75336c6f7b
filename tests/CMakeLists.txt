find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O0>)

include_directories(${PROJECT_SOURCE_DIR})

# What the tests read at run time. See support/paths.hpp.
set(share ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share}/mutants)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${share}/tests SYMBOLIC)

add_subdirectory(emulator)
add_subdirectory(faults)
add_subdirectory(programs)
add_faulty_program(awkward awkward/awkward)

# Copies shipped .cu files into one, with one change, in a namespace of the mutant's name.
function(add_mutant name sources pattern to)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/kernels/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  execute_process(COMMAND ${CMAKE_COMMAND} -E cat ${sources} OUTPUT_VARIABLE text)
  string(REGEX REPLACE "${pattern}" "${to}" text "${text}")
  string(REPLACE "namespace kassay::cuda {" "namespace kassay::cuda::${name} {" text "${text}")
  file(CONFIGURE OUTPUT ${share}/mutants/${name}.cu CONTENT "@text@" @ONLY)
  set(mutants ${mutants} ${share}/mutants/${name}.cu PARENT_SCOPE)
endfunction()
add_mutant(loose_guard pic/particles/push.cu "i < a.x.size" "i <= a.x.size")
add_mutant(no_barrier pic/particles/deposit_shared_tile.cu "__syncthreads[(][)];\n\n    if" "\n\n    if")
add_mutant(no_atomic pic/particles/deposit_shared_tile.cu "add_atomically[(]tile" "operator+=(tile")

# The NUFFT, with the multiplies and adds of just one of its kernels fused, as nvcc may leave them.
set(fuse [[optimize("O2", "fp-contract=fast"), flatten]])
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  string(APPEND fuse [[, target("fma")]])
endif()
foreach(kernel find_bins spread_binned)
  add_mutant(fused_${kernel} "nufft/cuda/spread.cu;nufft/cuda/transform.cu"
    "(__global__ void ${kernel}_kernel[^{]*{)((\n+ [^\n]*)*)" "\\1 [&]() __attribute__((${fuse})) {\\2}();")
endforeach()

kassay_add_emulated(mutant_kernels
  SOURCES ${mutants} faults/registers.cu ${PROJECT_SOURCE_DIR}/kernels/runtime/sort_pairs.cu
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(mutant_kernels PRIVATE kassay_kernels)

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp cli/*.cpp harness/*.cpp kernels/*.cpp simulation/*.cpp)
add_executable(tests main.cpp support/scratch.cpp ${sources})
target_link_libraries(tests
  PRIVATE kassay_catalog kassay_bench kassay_one_rank mutant_kernels GTest::gmock ${RAPIDCHECK} PkgConfig::HIGHWAY)
add_dependencies(tests known_faults kassay bench)

if(KASSAY_CUDA)
  target_sources(tests PRIVATE faults/registers.cu)
  add_library(nvtx_recorder MODULE support/nvtx_recorder.cpp)
  target_link_libraries(nvtx_recorder PRIVATE CUDA::nvtx3)
  set_target_properties(nvtx_recorder PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${share})
  add_dependencies(tests nvtx_recorder)
endif()

# One process runs many tests, because loading cuFFT and cuBLAS takes longer than most of them.
foreach(backend reference cuda emulated cpu)
  add_test(NAME on_${backend} COMMAND tests --gtest_filter=*/${backend}.*)
endforeach()
set_tests_properties(on_cuda PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests\\.\n(\\[  SKIPPED[^\n]*\n)*$")
add_test(NAME others COMMAND tests --gtest_filter=-*/reference.*:*/cuda.*:*/emulated.*:*/cpu.*)

add_test(NAME kernel_page_is_current
  COMMAND sh -c "\"$0\" list --markdown | diff \"$1\" -" $<TARGET_FILE:kassay> ${PROJECT_SOURCE_DIR}/docs/kernels.md)

# These need the Python packages in requirements.txt, which `./run test` puts in build/python.
file(GLOB scripts CONFIGURE_DEPENDS python/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run ${PROJECT_BINARY_DIR} ${script})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# These need kassay's own Python package there too.
file(GLOB scripts CONFIGURE_DEPENDS numba/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME numba_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run ${PROJECT_BINARY_DIR} --kassay ${script})
  set_tests_properties(numba_${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# The longest start first, so that no core waits at the end.
set_tests_properties(on_emulated others test_docs numba_test_fbpic PROPERTIES COST 1000)
