cmake_minimum_required(VERSION 3.21)
project(lemmacheck VERSION 0.1.0 LANGUAGES CXX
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
add_subdirectory(generators)
add_subdirectory(formats)
add_subdirectory(harness)
add_subdirectory(tools)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

enable_testing()

lemmacheck_glob(claims properties/*.cpp)
lemmacheck_add_suite(lemmacheck SOURCES ${claims} CASES ctest/cases)
# The files of one folder, or of one long theorem, share most of their templates.
set_target_properties(lemmacheck PROPERTIES UNITY_BUILD ${LEMMACHECK_UNITY} UNITY_BUILD_MODE GROUP)
foreach(file IN LISTS claims)
  if(file MATCHES "^properties/(chiang|library|merrill|sanford|xu_sato|zhu)/(theorem_3_[56])?")
    string(REGEX REPLACE "chiang|merrill|sanford|zhu" "short_papers" group ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    set_property(SOURCE ${file} PROPERTY UNITY_GROUP ${group})
  endif()
endforeach()
# Ours run often enough to be worth inlining, which a new file's single claim is not.
foreach(group library short_papers xu_sato xu_satotheorem_3_5 xu_satotheorem_3_6)
  set_property(SOURCE ${PROJECT_BINARY_DIR}/CMakeFiles/lemmacheck.dir/Unity/unity_${group}_cxx.cxx
               PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endforeach()
target_compile_options(lemmacheck PRIVATE $<$<BOOL:${LEMMACHECK_FUZZ}>:-O0>)  # no fuzzer runs a body

# A linker keeps the first copy of each template, so the most optimised objects go first.
if(LEMMACHECK_UNITY)
  foreach(part lib formats generators harness)
    list(APPEND optimised_first $<TARGET_OBJECTS:lemmacheck_${part}>)
  endforeach()
endif()
target_link_options(lemmacheck PRIVATE ${optimised_first})

# Gives another program the same compiled claims.
function(lemmacheck_link_claims target)
  target_sources(${target} PRIVATE
                 "$<FILTER:$<TARGET_OBJECTS:lemmacheck>,EXCLUDE,-generated/main[.]cpp|/cmake_pch>")
  target_link_libraries(${target} PRIVATE lemmacheck_cli)
  target_link_options(${target} PRIVATE ${optimised_first})
  add_dependencies(${target} lemmacheck)
endfunction()

add_subdirectory(ctest)
include(cmake/Package.cmake)
