cmake_minimum_required(VERSION 3.25)
project(kassay VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
enable_testing()
