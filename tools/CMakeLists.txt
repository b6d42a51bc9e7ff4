lemmacheck_add_library(cli detail_cli text/*.cpp trace/*.cpp report/*.cpp cli/*.cpp)
target_compile_definitions(lemmacheck_cli PRIVATE LEMMACHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(lemmacheck_cli PUBLIC lemmacheck_harness
                                     PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
lemmacheck_compile_quickly(lemmacheck_cli -Og)

if(PROJECT_IS_TOP_LEVEL)
  find_package(benchmark CONFIG QUIET)
  if(benchmark_FOUND)
    add_executable(benchmarks EXCLUDE_FROM_ALL bench/benchmarks.cpp)
    target_link_libraries(benchmarks PRIVATE lemmacheck_generators lemmacheck_formats
                                             benchmark::benchmark)
  endif()
endif()
