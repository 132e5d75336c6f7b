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
  set(work ${CMAKE_CURRENT_BINARY_DIR}/${target}.emulated)

  set(directories)
  foreach(directory IN LISTS arg_INCLUDE_DIRECTORIES)
    if(NOT directory MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH directory)
    endif()
    list(APPEND directories ${directory})
  endforeach()
  _kassay_prefixed(include_flags -I "${directories}")
  _kassay_prefixed(definition_flags --kassay-define= "${arg_DEFINITIONS}")

  set(warnings -Wall,-Wextra,-Wno-missing-field-initializers,-Wno-unknown-pragmas,-Wno-attributes)
  # The rewriter's own statements would set these off.
  string(APPEND warnings ,-Wno-dangling-else,-Wno-misleading-indentation)
  if(CMAKE_COMPILE_WARNING_AS_ERROR)
    string(APPEND warnings ,-Werror)
  endif()
  set(options -ccbin ${CMAKE_CXX_COMPILER} -std=c++20 -rdc=true --extended-lambda
      --expt-relaxed-constexpr -DKASSAY_VARIES_FUSING --kassay-coverage
      --kassay-device-options=${warnings})
  if(CCACHE)
    list(APPEND options --kassay-launcher=${CCACHE})
  endif()

  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    _kassay_name_source(source label stem)
    set(stem ${work}/${stem})
    add_custom_command(
      OUTPUT ${stem}.o
      COMMAND ${CMAKE_COMMAND} -E make_directory ${work}
      COMMAND kassay::nvcc ${options} "${include_flags}" "${definition_flags}"
              -MD -MF ${stem}.d -x cu -c ${source} -o ${stem}.o
      DEPENDS ${source} kassay::nvcc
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
