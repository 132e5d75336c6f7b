add_compile_options(${KASSAY_QUICK_BUILD})

file(GLOB decks CONFIGURE_DEPENDS decks/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${decks})
foreach(deck IN LISTS decks)
  cmake_path(GET deck STEM name)
  file(READ ${deck} text)
  string(APPEND deck_texts "{\"${name}\", R\"deck(${text})deck\"},\n")
endforeach()
configure_file(step/deck_texts.cpp.in deck_texts.cpp @ONLY)

# The report's page is one file, with its style and scripts inside.
file(GLOB parts CONFIGURE_DEPENDS report/page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
file(READ report/page/page.html page)
foreach(part IN LISTS parts)
  cmake_path(GET part FILENAME name)
  file(READ ${part} text)
  string(REPLACE "{{${name}}}" "${text}" page "${page}")
endforeach()
configure_file(report/page_template.cpp.in page_template.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS report/*.cpp step/*.cpp timing/*.cpp tuning/*.cpp turns/*.cpp)
add_library(kassay_bench STATIC ${sources} page_template.cpp deck_texts.cpp)
target_link_libraries(kassay_bench PUBLIC kassay_verify kassay_simulation benchmark::benchmark)
set(targets kassay_bench)

# A project that includes kassay may have a target of this name.
if(PROJECT_IS_TOP_LEVEL)
  add_executable(bench main.cpp)
  target_link_libraries(bench PRIVATE kassay_bench kassay_catalog)
  list(APPEND targets bench)
endif()
kassay_part(bench ${targets})
