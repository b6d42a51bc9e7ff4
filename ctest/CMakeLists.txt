# Claims that misbehave on purpose, for the tests of the harness.
lemmacheck_add_suite(fixture SOURCES suite/fixture/claims.cpp SEPARATE)

file(GLOB tests CONFIGURE_DEPENDS unit/*.cpp suite/*.cpp)
lemmacheck_add_suite(tests SOURCES ${tests})
add_dependencies(tests lemmacheck fixture)
target_link_libraries(tests PRIVATE lemmacheck_solver Boost::headers fmt::fmt)
target_precompile_headers(tests PRIVATE <gtest/gtest.h> <rapidcheck/gtest.h> <fmt/core.h>
                                        <nlohmann/json.hpp> <filesystem>)
target_compile_definitions(tests PRIVATE
                           SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           LEMMACHECK_PROGRAM="$<TARGET_FILE:lemmacheck>"
                           FIXTURE_PROGRAM="$<TARGET_FILE:fixture>"
                           FIXTURE_CTEST_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/fixture-output")

foreach(target fixture tests)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O0>)
endforeach()
