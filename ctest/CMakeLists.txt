# Claims that misbehave on purpose, for the tests of the harness.
lemmacheck_add_suite(fixture SOURCES suite/fixture/claims.cpp suite/fixture/unearned.cpp
                     suite/fixture/sweeps.cpp suite/fixture/deaths.cpp
                     suite/fixture/proofs.cpp SEPARATE)
set_target_properties(fixture PROPERTIES CXX_EXTENSIONS ON)  # as in most users' projects
lemmacheck_add_suite(papers SOURCES suite/fixture/papers.cpp suite/fixture/labels.cpp SEPARATE)
lemmacheck_add_suite(traces SOURCES suite/fixture/traces.cpp SEPARATE)
lemmacheck_add_suite(lengths SOURCES suite/fixture/hints.cpp suite/fixture/uses.cpp suite/fixture/bodies.cpp
                     suite/fixture/spellings.cpp suite/fixture/steps.cpp SEPARATE)

lemmacheck_glob(tests unit/*.cpp kernel/*.cpp suite/*_test.cpp suite/shell.cpp)
lemmacheck_add_suite(tests SOURCES ${tests})
add_dependencies(tests lemmacheck fixture lengths papers traces)
target_link_libraries(tests PRIVATE Boost::headers fmt::fmt)
target_precompile_headers(tests PRIVATE <gtest/gtest.h> <rapidcheck/gtest.h> <fmt/format.h>
                                        <nlohmann/json.hpp> <filesystem>)
foreach(part lib/number lib/graph lib/transformer lib/fast lib/model lib/construct prove/smt prove/bounds
             prove/kernel prove/search prove/circuit prove formats generators harness)
  cmake_path(GET part FILENAME name)
  string(APPEND libraries "${part}=$<TARGET_FILE:lemmacheck_${name}>|")
endforeach()
target_compile_definitions(tests PRIVATE
                           LIBRARIES="${libraries}tools=$<TARGET_FILE:lemmacheck_cli>"
                           BOOST_NO_CXX98_FUNCTION_BASE
                           IS_SANITIZED=$<BOOL:${LEMMACHECK_SANITIZE}>
                           SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           LEMMACHECK_PROGRAM="$<TARGET_FILE:lemmacheck>"
                           FIXTURE_PROGRAM="$<TARGET_FILE:fixture>"
                           LENGTHS_PROGRAM="$<TARGET_FILE:lengths>"
                           PAPERS_PROGRAM="$<TARGET_FILE:papers>"
                           TRACES_PROGRAM="$<TARGET_FILE:traces>"
                           FIXTURE_CTEST_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/fixture-output")

foreach(target fixture lengths papers traces tests)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

foreach(study mutants shrinking)
  lemmacheck_glob(sources ${study}/*.cpp)
  add_executable(${study} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${study} PRIVATE fmt::fmt)
  set_target_properties(${study} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  lemmacheck_compile_quickly(${study} -Og)
endforeach()
lemmacheck_link_claims(shrinking)
# The files that users copy have no hook for a mutant, so this program compiles two of them with one.
set(hooked properties/xu_sato/lemma_b5_retrieval.cpp properties/xu_sato/theorem_3_5_induction_step.cpp)
lemmacheck_link_claims(mutants ${hooked})
list(TRANSFORM hooked PREPEND ${PROJECT_SOURCE_DIR}/)
target_sources(mutants PRIVATE ${hooked})
set_property(SOURCE ${hooked} PROPERTY COMPILE_OPTIONS -include ctest/mutants/hook.hpp)

add_executable(encode EXCLUDE_FROM_ALL torch/encode.cpp)
target_link_libraries(encode PRIVATE lemmacheck_formats)
target_compile_options(encode PRIVATE -O0)

# The example is a project of its own. This compiles it under our warnings.
add_library(example OBJECT EXCLUDE_FROM_ALL ../examples/li_et_al/claims.cpp)
target_link_libraries(example PRIVATE lemmacheck_harness)
target_compile_options(example PRIVATE -O0)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(fuzz)
endif()
