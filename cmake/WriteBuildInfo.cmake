# Runs at every build, since the commit can change with no change to the configuration.
execute_process(COMMAND git describe --always --dirty WORKING_DIRECTORY ${source}
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
configure_file(${source}/harness/core/build_info.cpp.in ${output} @ONLY)
