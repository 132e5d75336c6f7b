find_package(GTest REQUIRED)

add_executable(fused_tests fused_test.cpp)
target_link_libraries(fused_tests PRIVATE kassay_catalog GTest::gtest_main PkgConfig::HIGHWAY)
add_test(NAME fused COMMAND fused_tests)
