# The Python package needs lib/ and prove/ alone, and all that they can use.
set(how_to_install "  On Debian: apt-get install g++ libboost-dev libfmt-dev libz3-dev libcalcium-dev libantic-dev libflint-arb-dev
  From conda-forge: micromamba create --file python/environment.yml")

list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})  # or its libraries would mix with the system's
find_package(Boost 1.74 QUIET CONFIG)
find_package(fmt QUIET CONFIG)
if(NOT Boost_FOUND OR NOT fmt_FOUND)
  message(FATAL_ERROR "lemmacheck needs Boost's headers and fmt.\n${how_to_install}")
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_subdirectory(../lib lib)
add_subdirectory(../prove prove)
get_target_property(definitions lemmacheck_number COMPILE_DEFINITIONS)
get_target_property(solvers lemmacheck_smt COMPILE_DEFINITIONS)
list(APPEND definitions ${solvers})
foreach(library FLINT Z3)
  if(NOT LEMMACHECK_HAS_${library} IN_LIST definitions)
    message(FATAL_ERROR "lemmacheck needs ${library}, which was not found.\n${how_to_install}")
  endif()
endforeach()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED CONFIG)
lemmacheck_glob(sources core/*.cpp)
pybind11_add_module(_core ${sources})
target_link_libraries(_core PRIVATE lemmacheck_prove)
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(_core PROPERTIES UNITY_BUILD ${LEMMACHECK_UNITY} INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core DESTINATION lemmacheck)
