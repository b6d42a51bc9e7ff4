file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lemmacheck_generators STATIC ${sources})
add_library(lemmacheck::generators ALIAS lemmacheck_generators)
target_link_libraries(lemmacheck_generators PUBLIC lemmacheck_lib rapidcheck PRIVATE fmt::fmt)
