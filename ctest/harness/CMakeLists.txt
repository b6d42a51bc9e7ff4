file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lemmacheck_harness STATIC ${sources})
target_include_directories(lemmacheck_harness PUBLIC
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/ctest/include>)
target_link_libraries(lemmacheck_harness PUBLIC lemmacheck_generators lemmacheck_formats GTest::gtest
                                         PRIVATE fmt::fmt)
lemmacheck_compile_quickly(${sources})
