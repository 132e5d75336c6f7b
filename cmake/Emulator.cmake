# Flags that give each item of a list, which may be a generator expression, a prefix.
function(_kassay_prefixed result prefix items)
  set(${result} "$<$<BOOL:${items}>:${prefix}$<JOIN:${items},;${prefix}>>" PARENT_SCOPE)
endfunction()

# Makes a source's path absolute, and gives it a label for people and a stem for files.
function(_kassay_name_source path_variable label_variable stem_variable)
  cmake_path(ABSOLUTE_PATH ${path_variable} NORMALIZE OUTPUT_VARIABLE path)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${CMAKE_SOURCE_DIR} OUTPUT_VARIABLE label)
  string(MAKE_C_IDENTIFIER ${label} stem)
  set(${path_variable} ${path} PARENT_SCOPE)
  set(${label_variable} ${label} PARENT_SCOPE)
  set(${stem_variable} ${stem} PARENT_SCOPE)
endfunction()

# kassay_add_emulated(<target> SOURCES a.cu... [INCLUDE_DIRECTORIES ...] [DEFINITIONS ...])
#
# Makes a static library of CUDA files, compiled for the emulator. Its symbols are local, so reach
# its functions with kassay::emulator::find_function. Name the ordinary libraries that it calls with
# target_link_libraries(<target> PRIVATE ...), which does not add their include directories.
function(kassay_add_emulated target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS")
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    message(FATAL_ERROR "The CUDA emulator needs g++, not ${CMAKE_CXX_COMPILER_ID}")
  endif()
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  set(headers ${root}/emulator/include)
  set(work ${CMAKE_CURRENT_BINARY_DIR}/${target}.emulated)

  set(preprocess -x c++ -D__CUDACC__ -U_FORTIFY_SOURCE -I${headers} -include ${headers}/cuda_runtime.h)
  set(directories)
  foreach(directory IN LISTS arg_INCLUDE_DIRECTORIES)
    if(NOT directory MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH directory)
    endif()
    list(APPEND directories ${directory})
  endforeach()
  _kassay_prefixed(include_flags -I "${directories}")
  _kassay_prefixed(definition_flags -D "${arg_DEFINITIONS}")

  set(language -std=c++20 -O1 -fPIC)
  set(compile
      -g1 -fno-gnu-unique -fno-semantic-interposition -fno-math-errno -ffp-contract=off
      # Large frames must meet the guard page of a fiber's stack.
      -fstack-clash-protection
      # The emulator defines the hooks that these call.
      -fsanitize=thread,bounds-strict,alignment,signed-integer-overflow
      --param=tsan-instrument-func-entry-exit=0 --param=tsan-distinguish-volatile=1
      # These must stay calls, for isolate_emulated.sh to redirect.
      -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
      # These would add accesses that the source does not make.
      -fno-tree-loop-im -fno-tree-cselim
      -Wall -Wextra -Wno-missing-field-initializers -Wno-unknown-pragmas)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND compile -ffixed-xmm14 -ffixed-xmm15)  # For emulated/saturation.hpp.
  endif()
  if(CMAKE_COMPILE_WARNING_AS_ERROR)
    list(APPEND compile -Werror)
  endif()
  # These come before an installed toolkit's headers.
  file(STRINGS ${headers}/unsupported_headers.txt lines REGEX "^[^#]")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "(.*): (.*)" line "${line}")
    set(feature ${CMAKE_MATCH_1})
    string(REPLACE " " ";" refused ${CMAKE_MATCH_2})
    foreach(header IN LISTS refused)
      file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/unsupported/${header}
           CONTENT "#error \"the emulator does not support ${feature} (${header})\"\n")
    endforeach()
  endforeach()
  list(APPEND preprocess -I${CMAKE_BINARY_DIR}/unsupported)
  set(compiler ${CMAKE_CXX_COMPILER})
  if(CCACHE)
    list(PREPEND compiler ${CCACHE})
  endif()

  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    _kassay_name_source(source label stem)
    set(stem ${work}/${stem})
    add_custom_command(
      OUTPUT ${stem}.o
      COMMAND ${CMAKE_COMMAND} -E make_directory ${work}
      COMMAND ${CMAKE_CXX_COMPILER} ${language} ${preprocess} "${include_flags}" "${definition_flags}"
              -E ${source} -o ${stem}.ii -MD -MF ${stem}.d -MT ${stem}.o
      COMMAND kassay::rewrite ${stem}.ii ${stem}.ii
      COMMAND ${compiler} ${language} ${compile} -c ${stem}.ii -o ${stem}.o
      DEPENDS ${source} kassay::rewrite
      DEPFILE ${stem}.d
      COMMENT "Building emulated object ${label}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects ${stem}.o)
  endforeach()

  # The one global symbol. Asking the linker for it brings in the object, which registers itself.
  string(MAKE_C_IDENTIFIER kassay_emulated_${target} anchor)
  set(isolate ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/isolate_emulated.sh)
  add_custom_command(
    OUTPUT ${work}/isolated.o
    COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} LD=${CMAKE_LINKER} NM=${CMAKE_NM}
            OBJCOPY=${CMAKE_OBJCOPY} ${isolate} ${anchor} ${work}/isolated.o ${objects}
    DEPENDS ${objects} ${isolate}
    COMMENT "Isolating the symbols of ${target}"
    VERBATIM)

  add_library(${target} STATIC ${work}/isolated.o)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_options(${target} INTERFACE LINKER:--undefined=${anchor})
  target_link_libraries(${target} PUBLIC kassay::emulator)
endfunction()
