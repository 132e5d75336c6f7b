add_library(kassay_headers INTERFACE)
target_include_directories(kassay_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(kassay_headers INTERFACE cxx_std_20)
# Lets device code call the views' constexpr functions.
target_compile_options(kassay_headers INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
