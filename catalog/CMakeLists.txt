add_compile_options(${KASSAY_QUICK_BUILD})

# Entries register themselves, so an archive would lose them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kassay_catalog OBJECT ${sources})
kassay_part(catalog kassay_catalog)
target_link_libraries(kassay_catalog PUBLIC kassay_core kassay_reference)
target_compile_definitions(kassay_catalog PRIVATE KASSAY_SHIPPED=true)
