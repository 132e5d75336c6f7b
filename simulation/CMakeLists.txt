add_compile_options(${KASSAY_QUICK_BUILD})

file(GLOB sources CONFIGURE_DEPENDS *.cpp io/*.cpp sources/*.cpp)
add_library(kassay_simulation STATIC ${sources})
target_link_libraries(kassay_simulation PUBLIC kassay_core PRIVATE tomlplusplus::tomlplusplus)

# A program that runs the step links one of these two.
add_library(kassay_one_rank OBJECT ranks/without_mpi.cpp)
target_link_libraries(kassay_one_rank PUBLIC kassay_simulation)
set(targets kassay_simulation kassay_one_rank)
if(KASSAY_MPI)
  add_library(kassay_ranks OBJECT ranks/with_mpi.cpp)
  target_link_libraries(kassay_ranks PUBLIC kassay_simulation PRIVATE MPI::MPI_CXX)
  list(APPEND targets kassay_ranks)
else()
  add_library(kassay_ranks ALIAS kassay_one_rank)
endif()
kassay_part(simulation ${targets})
