# The time goes in the kernels, so this is built for a short compile.
add_compile_options($<$<CONFIG:Release>:-O1>)

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${KASSAY_MATHS_FLAGS})
string(JOIN "," architectures ${CMAKE_CUDA_ARCHITECTURES})
add_custom_target(kassay_build_info
  COMMAND ${CMAKE_COMMAND}
    -Dsource=${PROJECT_SOURCE_DIR} -Doutput=${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp
    -Dversion=${PROJECT_VERSION} -Dbuild_type=${CMAKE_BUILD_TYPE} -Dflags=${flags}
    "-Dcompiler=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    -Dcuda_compiler=${CMAKE_CUDA_COMPILER_VERSION} -Dcuda_architectures=${architectures}
    -P ${PROJECT_SOURCE_DIR}/cmake/WriteBuildInfo.cmake
  BYPRODUCTS build_info.cpp
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(kassay_harness STATIC ${sources} build_info.cpp)
target_link_libraries(kassay_harness
  PUBLIC kassay_emulated_kernels kassay_kernels Boost::headers fmt::fmt benchmark::benchmark
         nlohmann_json::nlohmann_json
  PRIVATE HDF5::HDF5 OpenMP::OpenMP_CXX PkgConfig::FFTW PkgConfig::OPENBLAS PkgConfig::HIGHWAY)

if(KASSAY_CUDA)
  target_include_directories(kassay_harness SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

# Entries register themselves, so an archive would lose them.
file(GLOB sources CONFIGURE_DEPENDS catalog/*.cpp)
add_library(kassay_catalog OBJECT ${sources})
target_link_libraries(kassay_catalog PUBLIC kassay_harness kassay_reference)
target_compile_definitions(kassay_catalog PRIVATE KASSAY_SHIPPED=true)

file(GLOB decks CONFIGURE_DEPENDS decks/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${decks})
foreach(deck IN LISTS decks)
  cmake_path(GET deck STEM name)
  file(READ ${deck} text)
  string(APPEND deck_texts "{\"${name}\", R\"deck(${text})deck\"},\n")
endforeach()
configure_file(simulation/shipped_decks.cpp.in shipped_decks.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS simulation/*.cpp)
add_library(kassay_simulation STATIC ${sources} shipped_decks.cpp)
target_link_libraries(kassay_simulation PUBLIC kassay_harness PRIVATE tomlplusplus::tomlplusplus)

# The report's page is one file, with its style and scripts inside.
file(GLOB parts CONFIGURE_DEPENDS results/page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
file(READ results/page/page.html page)
foreach(part IN LISTS parts)
  cmake_path(GET part FILENAME name)
  file(READ ${part} text)
  string(REPLACE "{{${name}}}" "${text}" page "${page}")
endforeach()
configure_file(results/page_template.cpp.in page_template.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS results/*.cpp)
add_library(kassay_results STATIC ${sources} page_template.cpp)
target_link_libraries(kassay_results PUBLIC kassay_simulation)

# A program that runs the step links one of these two.
add_library(kassay_one_rank OBJECT ranks/without_mpi.cpp)
target_link_libraries(kassay_one_rank PUBLIC kassay_simulation)
if(KASSAY_MPI)
  add_library(kassay_ranks OBJECT ranks/with_mpi.cpp)
  target_link_libraries(kassay_ranks PUBLIC kassay_simulation PRIVATE MPI::MPI_CXX)
else()
  add_library(kassay_ranks ALIAS kassay_one_rank)
endif()

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(kassay_cli OBJECT ${sources})
target_link_libraries(kassay_cli PUBLIC kassay_results PRIVATE CLI11::CLI11)

add_executable(kassay)
target_link_libraries(kassay PRIVATE kassay_cli kassay_catalog kassay_ranks)

# For the bundle, whose node has an MPI of its own or none.
add_executable(kassay_without_mpi EXCLUDE_FROM_ALL)
target_link_libraries(kassay_without_mpi PRIVATE kassay_cli kassay_catalog kassay_one_rank)

# A project that includes kassay may have a target of this name.
if(PROJECT_IS_TOP_LEVEL)
  add_executable(bench benchmark_main.cpp)
  target_link_libraries(bench PRIVATE kassay_catalog)
endif()
