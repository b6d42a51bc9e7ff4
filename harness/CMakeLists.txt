lemmacheck_add_library(harness detail_harness *.cpp)
target_include_directories(lemmacheck_harness PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(lemmacheck_harness PUBLIC lemmacheck_generators GTest::gtest)
lemmacheck_compile_quickly(lemmacheck_harness -Og)
