# pip builds the package, by the folder above. This only holds its own sources to the project's
# warnings and layout, and shows them to the linter.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kassay_python OBJECT ${sources})
kassay_part(python kassay_python)
target_compile_options(kassay_python PRIVATE -O0)
target_link_libraries(kassay_python PRIVATE kassay_headers kassay_support)
