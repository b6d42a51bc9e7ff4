cmake_minimum_required(VERSION 3.21)
project(lemmacheck VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Runs the transformer weights that theory papers write down")

option(LEMMACHECK_WERROR "Treat compiler warnings as errors" OFF)
option(LEMMACHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(cmake/CompilerOptions.cmake)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
find_package(GTest REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(rapidcheck REQUIRED CONFIG)

add_subdirectory(lib)
add_subdirectory(generators)
