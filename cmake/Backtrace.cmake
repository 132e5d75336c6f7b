# libbacktrace comes with Debian's g++. conda's has none, and borrows the system's.
file(GLOB system_compilers /usr/lib/gcc/*/*)
set(compilers ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} ${system_compilers})
find_library(BACKTRACE_LIBRARY backtrace HINTS ${compilers} REQUIRED)
find_file(BACKTRACE_HEADER backtrace.h HINTS ${compilers} PATH_SUFFIXES include REQUIRED)
# A copy, since the header's own folder has the rest of that compiler's.
set(BACKTRACE_INCLUDE_DIR ${CMAKE_CURRENT_BINARY_DIR}/backtrace)
configure_file(${BACKTRACE_HEADER} ${BACKTRACE_INCLUDE_DIR}/backtrace.h COPYONLY)
