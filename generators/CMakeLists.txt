lemmacheck_add_library(generators generators ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lemmacheck_generators PUBLIC lemmacheck_lib rapidcheck PRIVATE fmt::fmt)
