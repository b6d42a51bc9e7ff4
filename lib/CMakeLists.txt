lemmacheck_add_library(lib lib construct/*.cpp fast/*.cpp graph/*.cpp model/*.cpp number/*.cpp prove/*.cpp)
target_compile_features(lemmacheck_lib PUBLIC cxx_std_20)
target_include_directories(lemmacheck_lib PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(lemmacheck_lib PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt)
target_compile_definitions(lemmacheck_lib PRIVATE BOOST_NO_CXX98_FUNCTION_BASE)  # gone from libc++

# FLINT 3 is one library. Before it, Calcium, Antic and Arb stood beside FLINT.
option(LEMMACHECK_WITH_FLINT "Compute in the reals and in floats, if FLINT is installed" ON)
find_path(CALCIUM_HEADERS ca.h PATH_SUFFIXES flint calcium)
find_path(FLINT_HEADERS fmpq.h PATH_SUFFIXES flint)
if(LEMMACHECK_WITH_FLINT AND CALCIUM_HEADERS AND FLINT_HEADERS)
  target_compile_definitions(lemmacheck_lib PRIVATE LEMMACHECK_HAS_FLINT)
  target_include_directories(lemmacheck_lib SYSTEM PRIVATE ${CALCIUM_HEADERS} ${FLINT_HEADERS} ${FLINT_HEADERS}/..)
  foreach(name calcium antic flint-arb flint gmp)
    find_library(${name}_LIBRARY ${name})
    if(${name}_LIBRARY)
      target_link_libraries(lemmacheck_lib PRIVATE ${${name}_LIBRARY})
    endif()
  endforeach()
endif()

option(LEMMACHECK_WITH_Z3 "Prove claims with Z3, if it is installed" ON)
find_path(Z3_HEADERS z3++.h PATH_SUFFIXES z3)
find_library(Z3_LIBRARY z3)
if(LEMMACHECK_WITH_Z3 AND Z3_HEADERS AND Z3_LIBRARY)
  target_compile_definitions(lemmacheck_lib PRIVATE LEMMACHECK_HAS_Z3)
  target_include_directories(lemmacheck_lib SYSTEM PRIVATE ${Z3_HEADERS})
  target_link_libraries(lemmacheck_lib PRIVATE ${Z3_LIBRARY})
endif()

# A solver's terms spend most of their time in Z3, so they compile apart, and less optimised.
set_target_properties(lemmacheck_lib PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources lemmacheck_lib SOURCES)
foreach(file IN LISTS sources)
  if(file MATCHES "^prove/(every_length|solver|detail/(earn|few_values|find_case|functions|hints|rewrites|theory|z3|.*_cases))")
    set_property(SOURCE ${file} PROPERTY UNITY_GROUP terms)
  elseif(file MATCHES "^fast/float_")
    # The same bits on every machine: no sum is reordered, and no product is fused with one.
    set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> -fno-fast-math
                                                         -fno-trapping-math -ffp-contract=off)
  elseif(NOT file MATCHES "flint")  # whose macros must stay in it
    set_property(SOURCE ${file} PROPERTY UNITY_GROUP all)
  endif()
endforeach()
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/lemmacheck_lib.dir/Unity/unity_terms_cxx.cxx
             PROPERTY COMPILE_OPTIONS $<IF:$<CONFIG:Release>,-O1,-O0>)
