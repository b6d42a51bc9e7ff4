#[[
lemmacheck_add_suite(<name> SOURCES <file>... [CASES <folder>] [SEPARATE])

Builds the claims in SOURCES into one program, which is both a command line and a GoogleTest runner,
and makes each claim and each plain test a CTest test. CASES holds permanent regression cases.
SEPARATE keeps the tests out of the project's own, for a suite that is meant to fail: they run with
ctest --test-dir <build>/<name>-output.
#]]
function(lemmacheck_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "SEPARATE" "CASES" "SOURCES")
  if(NOT suite_SOURCES OR suite_UNPARSED_ARGUMENTS OR suite_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: lemmacheck_add_suite(<name> SOURCES <file>... [CASES <folder>])")
  endif()
  if("${ARGN}" MATCHES "CASES;([^;]*);(.*;)?CASES;([^;]*)")
    message(FATAL_ERROR "lemmacheck_add_suite: CASES is given twice, as ${CMAKE_MATCH_1} and as ${CMAKE_MATCH_3}")
  endif()
  if(suite_CASES)
    cmake_path(ABSOLUTE_PATH suite_CASES NORMALIZE)
  endif()

  # Two suites in one folder must not read each other's saved cases.
  set(output "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT name STREQUAL "lemmacheck")
    string(APPEND output "/${name}-output")
  endif()
  set(ctest_folder "${CMAKE_BINARY_DIR}")
  if(suite_SEPARATE)
    set(ctest_folder "${output}")
  endif()
  # A failure's rerun command must start the program that failed. With several configurations CTest
  # could choose another, so the command then names the program itself.
  get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_several)
    set(ctest_folder "")
  endif()
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}-generated")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/suite_main.cpp.in" "${generated}/main.cpp" @ONLY)

  add_executable(${name} ${suite_SOURCES} "${generated}/main.cpp")
  target_link_libraries(${name} PRIVATE lemmacheck::detail_cli)
  target_precompile_headers(${name} PRIVATE <lemmacheck.hpp>)
  set_property(SOURCE "${generated}/main.cpp" PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  # A failure names its file relative to the project, so results are the same on every machine.
  target_compile_options(${name} PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

  # A claim's time goes into the library, so it is compiled and linked for a quick edit.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Og>)
  if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES "-fuse-ld" AND NOT CMAKE_LINKER_TYPE)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=mold LEMMACHECK_HAS_MOLD)
    target_link_options(${name} PRIVATE $<$<BOOL:${LEMMACHECK_HAS_MOLD}>:-fuse-ld=mold>)
  endif()

  # CTest asks the program for its tests each time it starts, so the list is never stale.
  # A generator may have several configurations, each with its own program.
  file(GENERATE OUTPUT "${generated}/program-$<CONFIG>.cmake"
       CONTENT "set(program [==[$<TARGET_FILE:${name}>]==])\n")
  set(configurations "${CMAKE_BUILD_TYPE}")
  if(has_several)
    set(configurations "${CMAKE_CONFIGURATION_TYPES}")
  endif()
  set(script "${generated}/tests.cmake")
  if(suite_SEPARATE)
    set(script "${output}/CTestTestfile.cmake")
  else()
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
  endif()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/discover_tests.cmake.in" "${script}" @ONLY)
endfunction()
