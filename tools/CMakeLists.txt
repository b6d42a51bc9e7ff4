file(GLOB format_sources CONFIGURE_DEPENDS formats/*.cpp)
add_library(lemmacheck_formats STATIC ${format_sources})
target_link_libraries(lemmacheck_formats PUBLIC lemmacheck_lib nlohmann_json::nlohmann_json
                                         PRIVATE fmt::fmt)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(lemmacheck_cli STATIC ${cli_sources})
add_library(lemmacheck::cli ALIAS lemmacheck_cli)
target_compile_definitions(lemmacheck_cli PRIVATE LEMMACHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(lemmacheck_cli PUBLIC lemmacheck_harness PRIVATE CLI11::CLI11 fmt::fmt)
lemmacheck_compile_quickly(cli/main.cpp cli/claim_commands.cpp cli/verdict_table.cpp
                           cli/compare_command.cpp)

find_package(benchmark CONFIG QUIET)
if(benchmark_FOUND)
  add_executable(benchmarks EXCLUDE_FROM_ALL bench/benchmarks.cpp)
  target_link_libraries(benchmarks PRIVATE lemmacheck_generators lemmacheck_formats benchmark::benchmark)
endif()
