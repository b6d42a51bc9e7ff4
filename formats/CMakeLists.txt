lemmacheck_add_library(formats detail_formats *.cpp)
target_link_libraries(lemmacheck_formats PUBLIC lemmacheck_construct nlohmann_json::nlohmann_json
                                         PRIVATE $<BUILD_INTERFACE:Boost::headers>)
