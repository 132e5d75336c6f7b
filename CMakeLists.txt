cmake_minimum_required(VERSION 3.25)
project(kassay VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(include)
add_subdirectory(kernels)
add_subdirectory(reference)
add_subdirectory(bench)

option(KASSAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
if(KASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
