include(CMakeFindDependencyMacro)
find_dependency(fmt CONFIG)
find_dependency(GTest CONFIG)
find_dependency(nlohmann_json CONFIG)
find_dependency(rapidcheck CONFIG)

include("${CMAKE_CURRENT_LIST_DIR}/lemmacheckTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddSuite.cmake")
