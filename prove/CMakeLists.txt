# Each folder is a library of its own, which links only with those below it.

lemmacheck_add_library(smt detail_smt smt/*.cpp)
target_link_libraries(lemmacheck_smt PUBLIC lemmacheck_number)
target_link_options(lemmacheck_smt INTERFACE -pthread)

option(LEMMACHECK_WITH_Z3 "Prove claims with Z3, if it is installed" ON)
find_path(Z3_HEADERS z3++.h PATH_SUFFIXES z3)
find_library(Z3_LIBRARY z3)
if(LEMMACHECK_WITH_Z3 AND Z3_HEADERS AND Z3_LIBRARY)
  target_compile_definitions(lemmacheck_smt PRIVATE LEMMACHECK_HAS_Z3)
  target_include_directories(lemmacheck_smt SYSTEM PRIVATE ${Z3_HEADERS})
  target_link_libraries(lemmacheck_smt PRIVATE ${Z3_LIBRARY})
endif()

lemmacheck_add_library(circuit detail_circuit circuit/*.cpp)
target_link_libraries(lemmacheck_circuit PUBLIC lemmacheck_smt lemmacheck_construct)

lemmacheck_add_library(bounds detail_bounds bounds/*.cpp)
target_link_libraries(lemmacheck_bounds PUBLIC lemmacheck_number)
# Its error bounds count each rounding, so the compiler must not fuse or reorder them.
target_compile_options(lemmacheck_bounds PRIVATE -fno-fast-math -ffp-contract=off $<$<CONFIG:Release>:-O3>)

lemmacheck_add_library(kernel detail_kernel kernel/*.cpp)
target_link_libraries(lemmacheck_kernel PUBLIC lemmacheck_smt lemmacheck_bounds lemmacheck_model)

lemmacheck_add_library(search detail_search search/*.cpp)
target_link_libraries(lemmacheck_search PUBLIC lemmacheck_kernel)

lemmacheck_add_library(prove detail_prove any_word.cpp body_run.cpp check_proof.cpp concrete_runs.cpp
                       coordinates.cpp every_length.cpp proof_run.cpp solver.cpp transcripts.cpp
                       unbounded_length.cpp)
target_link_libraries(lemmacheck_prove PUBLIC lemmacheck_search lemmacheck_circuit)

# These spend their time in Z3.
foreach(part smt kernel prove)
  lemmacheck_compile_quickly(lemmacheck_${part} -O1)
endforeach()
