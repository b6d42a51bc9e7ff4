cmake_minimum_required(VERSION 3.21)
project(lemmacheck VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Runs the transformer weights that theory papers write down")

option(LEMMACHECK_WERROR "Treat compiler warnings as errors" OFF)
option(LEMMACHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LEMMACHECK_WITH_Z3 "Prove claims with Z3, if it is installed" ON)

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
find_package(PkgConfig)
if(PkgConfig_FOUND AND LEMMACHECK_WITH_Z3)
  pkg_check_modules(Z3 IMPORTED_TARGET z3)
endif()

add_subdirectory(lib)
add_subdirectory(generators)
add_subdirectory(ctest/harness)
add_subdirectory(tools)
include(cmake/AddSuite.cmake)

enable_testing()

# A library of its own, so that the unit tests can reach it and only one file sees Z3.
add_library(lemmacheck_solver STATIC properties/proofs/solver.cpp)
target_link_libraries(lemmacheck_solver PUBLIC lemmacheck_lib)
if(TARGET PkgConfig::Z3)
  target_compile_definitions(lemmacheck_solver PRIVATE LEMMACHECK_HAS_Z3)
  target_link_libraries(lemmacheck_solver PRIVATE PkgConfig::Z3)
endif()

file(GLOB_RECURSE claims CONFIGURE_DEPENDS properties/*.cpp)
list(FILTER claims EXCLUDE REGEX "proofs/solver.cpp$")
lemmacheck_add_suite(lemmacheck SOURCES ${claims} CASES ctest/cases)
target_link_libraries(lemmacheck PRIVATE lemmacheck_solver)
target_compile_options(lemmacheck PRIVATE $<$<CONFIG:Release>:-Og>)

add_subdirectory(ctest)
