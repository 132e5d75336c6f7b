# The targets' public names, `cmake --install` and CPack.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(exported headers kernels emulated_kernels emulator reference support core verify catalog
    simulation one_rank bench cli)
if(KASSAY_MPI)
  list(APPEND exported ranks)
endif()
foreach(name IN LISTS exported)
  set_target_properties(kassay_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(kassay::${name} ALIAS kassay_${name})
endforeach()
list(TRANSFORM exported PREPEND kassay_)

set(internal ${CMAKE_INSTALL_DATADIR}/kassay)
set(libraries ${CMAKE_INSTALL_LIBDIR}/kassay)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/kassay)
target_include_directories(kassay_headers INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# The toolkit's libraries are seldom on the loader's path.
set_target_properties(kassay PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kassay)
install(TARGETS ${exported} EXPORT kassay
  ARCHIVE DESTINATION ${libraries} OBJECTS DESTINATION ${libraries})
install(EXPORT kassay NAMESPACE kassay:: FILE kassayTargets.cmake DESTINATION ${package})
install(DIRECTORY include/kassay TYPE INCLUDE)
install(DIRECTORY cmake bench/decks DESTINATION ${internal} USE_SOURCE_PERMISSIONS)
set(docs ${CMAKE_INSTALL_DATADIR}/doc/kassay)
install(DIRECTORY docs examples DESTINATION ${docs})
install(DIRECTORY results DESTINATION ${docs} FILES_MATCHING REGEX "[.](md|html|txt)$")
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${docs})

configure_package_config_file(cmake/kassayConfig.cmake.in kassayConfig.cmake
  INSTALL_DESTINATION ${package} PATH_VARS internal)
write_basic_package_version_file(kassayConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/kassayConfig.cmake ${PROJECT_BINARY_DIR}/kassayConfigVersion.cmake
  DESTINATION ${package})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The kassay project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0-openmp)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It finds a CUDA kernel's overruns and races with no GPU.")
  # What find_package(kassay) needs. The program itself does not.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS g++ cmake pkgconf libbenchmark-dev
    libboost-context-dev libcli11-dev libeigen3-dev libfftw3-dev libfmt-dev libhdf5-dev libhwy-dev
    libopenblas-openmp-dev libtomlplusplus-dev nlohmann-json3-dev)
  include(CPack)
endif()
