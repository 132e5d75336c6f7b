find_package(GTest REQUIRED)

kassay_add_emulated(planted_faults
  SOURCES
    ../faults/barriers.cu
    ../faults/calls.cu
    ../faults/launches.cu
    ../faults/overruns.cu
    ../faults/races.cu
    ../faults/uninitialised.cu
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})

add_executable(emulator_tests faults_test.cpp)
target_link_libraries(emulator_tests PRIVATE planted_faults GTest::gmock GTest::gtest_main)
add_test(NAME emulator COMMAND emulator_tests)
