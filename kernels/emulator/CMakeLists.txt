# The emulator: a rewriter that runs during the build, and the library that emulated code calls.

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EMULATOR_MATHS REQUIRED IMPORTED_TARGET fftw3 openblas)

add_library(kassay_rewriter STATIC rewriter/rewrite.cpp rewriter/tokens.cpp)
target_include_directories(kassay_rewriter PUBLIC ${PROJECT_SOURCE_DIR})

add_executable(kassay_rewrite rewriter/main.cpp)
target_link_libraries(kassay_rewrite PRIVATE kassay_rewriter)
set_target_properties(kassay_rewrite PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(kassay_emulator STATIC
  api/cub.cpp
  api/cublas.cpp
  api/cufft.cpp
  api/device.cpp
  api/errors.cpp
  api/launch.cpp
  api/memory.cpp
  api/operand.cpp
  api/streams.cpp
  runtime/access.cpp
  runtime/buffer.cpp
  runtime/fiber.cpp
  runtime/findings.cpp
  runtime/functions.cpp
  runtime/heap.cpp
  runtime/history.cpp
  runtime/hooks.cpp
  runtime/scheduler.cpp
  runtime/trace.cpp
  runtime/variables.cpp
  runtime/warp.cpp)
target_include_directories(kassay_emulator PUBLIC ${PROJECT_SOURCE_DIR})
# A sanitizer would not follow it from one fiber's stack to the next.
target_compile_options(kassay_emulator PRIVATE -fno-sanitize=all)
# libbacktrace comes with g++, in a directory that clang-tidy would not search.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE compiler_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set_source_files_properties(runtime/trace.cpp PROPERTIES COMPILE_OPTIONS -idirafter${compiler_headers})
target_link_libraries(kassay_emulator
  PRIVATE Boost::context fmt::fmt PkgConfig::EMULATOR_MATHS backtrace)

include(${PROJECT_SOURCE_DIR}/cmake/Emulator.cmake)
