# kassay_add_program(<name> <source>...)
#
# Makes a program with kassay's commands for the kernels that its sources register, and a CTest test
# for each kernel and back end. Its .cu files are built for the emulator and, if kassay has the cuda
# back end, by nvcc. They get the target's include directories and definitions.

include(${CMAKE_CURRENT_LIST_DIR}/Emulator.cmake)
option(KASSAY_REQUIRE_GPU "Fail a program's cuda tests where there is no GPU, not skip them" OFF)

function(kassay_add_program name)
  set(host_sources ${ARGN})
  set(cuda_sources ${ARGN})
  list(FILTER host_sources EXCLUDE REGEX "[.]cu$")
  list(FILTER cuda_sources INCLUDE REGEX "[.]cu$")
  # By this, a program whose entries are missing is refused, and does not pass on kassay's kernels.
  set(mark ${CMAKE_CURRENT_BINARY_DIR}/${name}_mark.cpp)
  file(CONFIGURE OUTPUT ${mark} CONTENT
    "namespace kassay::cli {\nvoid is_users_program();\nvoid is_users_program() {}\n}\n")
  add_executable(${name} ${host_sources} ${mark})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE -Wno-missing-field-initializers)

  set(ranks kassay::one_rank)
  if(TARGET kassay::ranks AND (TARGET MPI::MPI_CXX OR TARGET kassay_ranks))
    set(ranks kassay::ranks)
  endif()
  find_package(Eigen3 REQUIRED NO_MODULE)
  target_link_libraries(${name} PRIVATE kassay::cli kassay::catalog ${ranks} Eigen3::Eigen)

  set(includes $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
  set(definitions $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
  get_target_property(architectures kassay::kernels KASSAY_CUDA_ARCHITECTURES)
  # Host files may include the header of a launcher, and that the toolkit's.
  if(architectures)
    find_package(CUDAToolkit REQUIRED QUIET)
    list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
    _kassay_add_nvcc_objects(${name} "${architectures}" ${cuda_sources})
    set(includes "$<FILTER:${includes},EXCLUDE,^${cuda_headers}>")
  else()
    set(cuda_headers $<PATH:GET_PARENT_PATH,$<TARGET_FILE_DIR:kassay::nvcc>>/include)
  endif()
  target_compile_options(${name} PRIVATE -isystem${cuda_headers})

  if(cuda_sources)
    kassay_add_emulated(${name}_emulated
      SOURCES ${cuda_sources} INCLUDE_DIRECTORIES ${includes} DEFINITIONS ${definitions})
    target_link_libraries(${name}_emulated PRIVATE kassay::kernels)
    target_link_libraries(${name} PRIVATE ${name}_emulated)
  endif()

  set(tests ${CMAKE_CURRENT_BINARY_DIR}/${name}_tests.cmake)
  file(GENERATE OUTPUT ${tests} CONTENT
    "set(name ${name})
     set(program [[$<TARGET_FILE:${name}>]])
     set(require_gpu ${KASSAY_REQUIRE_GPU})
     include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DiscoverTests.cmake]])\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${tests})
endfunction()

# Calls nvcc itself, so that a project need not enable CUDA, which a runner with no toolkit cannot.
function(_kassay_add_nvcc_objects name architectures)
  if(CMAKE_CUDA_ARCHITECTURES)
    set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  endif()
  list(TRANSFORM architectures REPLACE "^([0-9]+[a-z]?)-real$" "-gencode=arch=compute_\\1,code=sm_\\1")
  list(TRANSFORM architectures REPLACE "^([0-9]+[a-z]?)-virtual$"
    "-gencode=arch=compute_\\1,code=compute_\\1")
  list(TRANSFORM architectures REPLACE "^([0-9]+[a-z]?)$"
    "-gencode=arch=compute_\\1,code=[sm_\\1,compute_\\1]")
  list(TRANSFORM architectures REPLACE "^([a-z].*)$" "-arch=\\1")
  separate_arguments(own_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
  _kassay_prefixed(include_flags -I $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
  _kassay_prefixed(definition_flags -D $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)

  foreach(source IN LISTS ARGN)
    _kassay_name_source(source label stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.${stem}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/record_resources.sh ${CMAKE_OBJCOPY}
              ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -std=c++20 -O3 -lineinfo
              --expt-relaxed-constexpr -Xcompiler=-fPIC ${architectures} ${own_flags}
              # A file may be a whole program of its own.
              -Dmain=main_of_${stem}
              "${include_flags}" "${definition_flags}" -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMENT "Building CUDA object ${label}"
      VERBATIM COMMAND_EXPAND_LISTS)
    target_sources(${name} PRIVATE ${object})
  endforeach()
endfunction()
