# Each folder is a library of its own, which links only with those below it.

lemmacheck_add_library(number detail_number detail/*.cpp number/*.cpp)
target_compile_features(lemmacheck_number PUBLIC cxx_std_20)
target_include_directories(lemmacheck_number PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(lemmacheck_number PRIVATE $<BUILD_INTERFACE:Boost::headers>)
target_compile_definitions(lemmacheck_number PRIVATE BOOST_NO_CXX98_FUNCTION_BASE)  # gone from libc++

# FLINT 3 is one library. Before it, Calcium, Antic and Arb stood beside FLINT.
option(LEMMACHECK_WITH_FLINT "Compute in the reals and in floats, if FLINT is installed" ON)
find_path(CALCIUM_HEADERS ca.h PATH_SUFFIXES flint calcium)
find_path(FLINT_HEADERS fmpq.h PATH_SUFFIXES flint)
if(LEMMACHECK_WITH_FLINT AND CALCIUM_HEADERS AND FLINT_HEADERS)
  target_compile_definitions(lemmacheck_number PRIVATE LEMMACHECK_HAS_FLINT)
  target_include_directories(lemmacheck_number SYSTEM PRIVATE ${CALCIUM_HEADERS} ${FLINT_HEADERS} ${FLINT_HEADERS}/..)
  foreach(name calcium antic flint-arb flint gmp)
    find_library(${name}_LIBRARY ${name})
    if(${name}_LIBRARY)
      target_link_libraries(lemmacheck_number PRIVATE ${${name}_LIBRARY})
    endif()
  endforeach()
endif()
lemmacheck_glob(with_flints_macros number/flint/*.cpp)
set_property(SOURCE ${with_flints_macros} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

lemmacheck_add_library(graph detail_graph graph/*.cpp)
target_link_libraries(lemmacheck_graph PUBLIC lemmacheck_number)

lemmacheck_add_library(transformer detail_transformer transformer/*.cpp)
target_link_libraries(lemmacheck_transformer PUBLIC lemmacheck_number)

lemmacheck_add_library(fast detail_fast fast/*.cpp)
target_link_libraries(lemmacheck_fast PUBLIC lemmacheck_transformer)
# The same bits on every machine: no sum is reordered, and no product is fused with one.
lemmacheck_glob(floats fast/float_*.cpp)
set_property(SOURCE ${floats} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> -fno-fast-math
                                                       -fno-trapping-math -ffp-contract=off)

lemmacheck_add_library(model detail_model model/*.cpp)
target_link_libraries(lemmacheck_model PUBLIC lemmacheck_fast)

lemmacheck_add_library(construct detail_construct construct/*.cpp)
target_link_libraries(lemmacheck_construct PUBLIC lemmacheck_model lemmacheck_graph)
