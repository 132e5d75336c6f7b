kassay_add_emulated(planted_faults
  SOURCES
    ../faults/barriers.cu
    ../faults/calls.cu
    ../faults/launches.cu
    ../faults/ordering.cu
    ../faults/overruns.cu
    ../faults/races.cu
    ../faults/streams.cu
    ../faults/uninitialised.cu
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
set(symbols ${share}/global_symbols.txt)
add_custom_command(TARGET planted_faults POST_BUILD
  COMMAND ${CMAKE_NM} --extern-only --portability $<TARGET_FILE:planted_faults> > ${symbols})

set(programs language.cu libraries.cu samples.cu sound.cu)
kassay_add_emulated(correct_programs
  SOURCES ${programs} arithmetic.cu host_code.cu undefined.cu
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

add_executable(emulator_tests
  arithmetic_test.cpp build_test.cpp faults_test.cpp language_test.cpp libraries_test.cpp
  runtime_test.cpp undefined_test.cpp)
target_link_libraries(emulator_tests
  PRIVATE planted_faults correct_programs kassay_rewriter GTest::gmock GTest::gtest_main)

# Even with no GPU, this shows that the programs are real CUDA and that both copies link together.
if(KASSAY_CUDA)
  target_sources(emulator_tests PRIVATE ${programs})
  target_compile_definitions(emulator_tests PRIVATE KASSAY_HAS_NVCC_COPY)
  target_link_libraries(emulator_tests PRIVATE kassay_headers CUDA::cublas CUDA::cufft)
endif()

add_test(NAME emulator COMMAND emulator_tests)
