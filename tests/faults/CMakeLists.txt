# A program with kassay's commands, and with the faulty variants of docs/faults.md in its catalog.
kassay_add_emulated(known_faults_emulated
  SOURCES known.cu
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(known_faults_emulated PRIVATE kassay_kernels)

add_executable(known_faults known_entries.cpp)
target_link_libraries(known_faults PRIVATE known_faults_emulated kassay_cli kassay_catalog kassay_one_rank)
if(KASSAY_CUDA)
  target_sources(known_faults PRIVATE known.cu)
endif()
