# Which headers each part of kassay may include. docs/architecture.md has the picture.

set(kassay_uses_emulator   emulator/ include/kassay/counts.hpp include/kassay/emulator.hpp)
set(kassay_uses_kernels    kernels/ include/)
set(kassay_uses_reference  reference/ include/)
set(kassay_uses_support    harness/support/)
set(kassay_uses_core       harness/core/ harness/support/ kernels/runtime/ include/)
set(kassay_uses_verify     harness/verify/ ${kassay_uses_core})
set(kassay_uses_catalog    catalog/ kernels/ reference/ ${kassay_uses_core})
set(kassay_uses_simulation simulation/ ${kassay_uses_core})
set(kassay_uses_bench      bench/ ${kassay_uses_verify} ${kassay_uses_simulation})
set(kassay_uses_cli        cli/ ${kassay_uses_bench} ${kassay_uses_catalog})
set(kassay_uses_python     python/ ${kassay_uses_emulator} ${kassay_uses_verify})

set(folders include emulator kernels reference harness catalog simulation bench cli python tests)
list(TRANSFORM folders APPEND /*.hpp OUTPUT_VARIABLE host_headers)
list(TRANSFORM folders APPEND /*.cuh OUTPUT_VARIABLE cuda_headers)
file(GLOB_RECURSE kassay_all_headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${host_headers} ${cuda_headers} emulator/*.h)

# Gives the include directories of a part. In the first, an error stands in for each header that the
# part may not use. Links to the other headers would do too, but findings, profilers and debuggers
# would then name the links.
function(kassay_include_directories_of part result)
  set(barred ${kassay_all_headers})
  list(JOIN kassay_uses_${part} "|" allowed)
  list(FILTER barred EXCLUDE REGEX "^(${allowed})")
  list(TRANSFORM barred REPLACE "^include/" "" OUTPUT_VARIABLE as_public)
  set(wall ${PROJECT_BINARY_DIR}/walls/${part})
  file(REMOVE_RECURSE ${wall})
  foreach(header IN LISTS barred as_public)
    file(WRITE ${wall}/${header} "#error \"${part} may not use ${header}: see cmake/Layout.cmake\"\n")
  endforeach()
  set(${result} ${wall} ${PROJECT_SOURCE_DIR} PARENT_SCOPE)
endfunction()

# kassay_part(<part> <target>...) holds the targets to what the part may use.
function(kassay_part part)
  kassay_include_directories_of(${part} directories)
  foreach(target IN LISTS ARGN)
    target_include_directories(${target} BEFORE PRIVATE ${directories})
  endforeach()
endfunction()
