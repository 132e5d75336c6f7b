# A program with kassay's commands, and with faulty variants in its catalog.
function(add_faulty_program name stem)
  kassay_add_emulated(${name}_emulated
    SOURCES ${stem}.cu
    INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name}_emulated PRIVATE kassay_kernels)

  add_executable(${name} ${stem}_entries.cpp)
  target_link_libraries(${name} PRIVATE ${name}_emulated kassay_cli kassay_catalog kassay_one_rank)
  if(KASSAY_CUDA)
    target_sources(${name} PRIVATE ${stem}.cu)
  endif()
endfunction()

# Those of docs/faults.md.
add_faulty_program(known_faults known)
add_faulty_program(unruly unruly)
