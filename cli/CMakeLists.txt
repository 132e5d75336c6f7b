add_compile_options(${KASSAY_QUICK_BUILD})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kassay_cli OBJECT ${sources})
kassay_part(cli kassay_cli)
target_link_libraries(kassay_cli PUBLIC kassay_bench PRIVATE CLI11::CLI11)

add_executable(kassay)
target_link_libraries(kassay PRIVATE kassay_cli kassay_catalog kassay_ranks)

# For the bundle, whose node has an MPI of its own or none.
add_executable(kassay_without_mpi EXCLUDE_FROM_ALL)
target_link_libraries(kassay_without_mpi PRIVATE kassay_cli kassay_catalog kassay_one_rank)
