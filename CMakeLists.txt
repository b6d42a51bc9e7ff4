cmake_minimum_required(VERSION 3.21)
project(lemmacheck VERSION 0.4.0 LANGUAGES CXX
        DESCRIPTION "Runs the transformer weights that theory papers write down")

# Inside another project, only the libraries and lemmacheck_add_suite are defined.
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/CompilerOptions.cmake)
endif()

include(cmake/AddLibrary.cmake)
if(SKBUILD)  # pip builds the Python package, and nothing else
  add_subdirectory(python)
  return()
endif()

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
find_package(GTest REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(rapidcheck REQUIRED CONFIG)

include(cmake/AddSuite.cmake)
add_subdirectory(lib)
add_subdirectory(prove)
add_subdirectory(formats)

# All that needs neither RapidCheck nor GoogleTest.
add_library(lemmacheck_lib INTERFACE)
add_library(lemmacheck::lib ALIAS lemmacheck_lib)
set_target_properties(lemmacheck_lib PROPERTIES EXPORT_NAME lib)
target_link_libraries(lemmacheck_lib INTERFACE lemmacheck_prove lemmacheck_formats)

add_subdirectory(generators)
add_subdirectory(harness)
add_subdirectory(tools)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

enable_testing()

# Our own programs allocate with mimalloc, which saves a tenth of the time of the sampled claims.
# The libraries leave that choice to the program that links them.
option(LEMMACHECK_WITH_MIMALLOC "Allocate with mimalloc, if it is installed" ON)
find_library(MIMALLOC_LIBRARY mimalloc)
if(LEMMACHECK_WITH_MIMALLOC AND MIMALLOC_LIBRARY AND NOT LEMMACHECK_SANITIZE
   AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  link_libraries(${MIMALLOC_LIBRARY})
endif()

# Our own claims run often enough to be worth inlining. Any other file in properties/ is compiled
# for a quick edit.
set(our_folders "^properties/(chiang|library|merrill|sanford|xu_sato|zhu)/")
lemmacheck_glob(our_claims properties/*.cpp)
set(added_claims ${our_claims})
list(FILTER our_claims INCLUDE REGEX ${our_folders})
list(FILTER added_claims EXCLUDE REGEX ${our_folders})

add_library(claims OBJECT ${our_claims})
target_link_libraries(claims PRIVATE lemmacheck_cli)
target_precompile_headers(claims PRIVATE <lemmacheck.hpp>)
target_compile_options(claims PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=" $<$<CONFIG:Release>:-O1>
                                      $<$<BOOL:${LEMMACHECK_FUZZ}>:-O0>)  # no fuzzer runs a body
# The files of one folder, or of one long theorem, share most of their templates.
set_target_properties(claims PROPERTIES UNITY_BUILD ${LEMMACHECK_UNITY} UNITY_BUILD_MODE GROUP)
foreach(file IN LISTS our_claims)
  string(REGEX MATCH "${our_folders}(theorem_3_[56])?" group ${file})
  string(REGEX REPLACE "chiang|merrill|sanford|zhu" "short_papers" group ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  set_property(SOURCE ${file} PROPERTY UNITY_GROUP ${group})
endforeach()
# These four are meant to be copied, so each compiles alone.
set(key_lemmas lemma_b5_retrieval lemma_b6_selector lemma_b8_gate theorem_3_5_induction_step)
list(TRANSFORM key_lemmas REPLACE ".+" "properties/xu_sato/\\0.cpp")
set_property(SOURCE ${key_lemmas} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

lemmacheck_add_suite(lemmacheck SOURCES $<TARGET_OBJECTS:claims> ${added_claims} CASES ctest/cases)

# Gives another program the same compiled claims, except for those of the files that follow its name.
function(lemmacheck_link_claims target)
  string(JOIN "|" left_out "^$" ${ARGN})
  target_sources(${target} PRIVATE "$<FILTER:$<TARGET_OBJECTS:claims>,EXCLUDE,${left_out}>"
                 "$<FILTER:$<TARGET_OBJECTS:lemmacheck>,EXCLUDE,-generated/main[.]cpp|/cmake_pch>")
  target_link_libraries(${target} PRIVATE lemmacheck_cli)
  add_dependencies(${target} lemmacheck)
endfunction()

add_subdirectory(ctest)
include(cmake/Package.cmake)
