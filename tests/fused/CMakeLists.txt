find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(fused_tests fused_test.cpp)
target_link_libraries(fused_tests PRIVATE kassay_catalog GTest::gtest_main PkgConfig::HIGHWAY)
gtest_discover_tests(fused_tests)
