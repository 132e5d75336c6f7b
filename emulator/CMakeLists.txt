# The emulator: a rewriter that runs during the build, and the library that emulated code calls.

add_library(kassay_rewriter STATIC
  rewriter/locals.cpp rewriter/refusals.cpp rewriter/restrict.cpp rewriter/rewrite.cpp
  rewriter/tokens.cpp)

add_executable(kassay_rewrite rewriter/main.cpp)
target_link_libraries(kassay_rewrite PRIVATE kassay_rewriter)
set_target_properties(kassay_rewrite PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS api/*.cpp checks/*.cpp runtime/*.cpp)
add_library(kassay_emulator STATIC ${sources})
kassay_part(emulator kassay_emulator kassay_rewriter kassay_rewrite)
# A sanitizer would not follow it from one fiber's stack to the next.
target_compile_options(kassay_emulator PRIVATE -fno-sanitize=all)
# libbacktrace comes with Debian's g++. conda's has none, and borrows the system's.
file(GLOB system_compilers /usr/lib/gcc/*/*)
set(compilers ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} ${system_compilers})
find_library(BACKTRACE_LIBRARY backtrace HINTS ${compilers} REQUIRED)
find_file(BACKTRACE_HEADER backtrace.h HINTS ${compilers} PATH_SUFFIXES include REQUIRED)
# A copy, since the header's own folder has the rest of that compiler's.
configure_file(${BACKTRACE_HEADER} backtrace/backtrace.h COPYONLY)
target_include_directories(kassay_emulator SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/backtrace)
target_link_libraries(kassay_emulator
  PUBLIC kassay_headers
  PRIVATE Boost::context fmt::fmt PkgConfig::FFTW PkgConfig::OPENBLAS ${BACKTRACE_LIBRARY})
