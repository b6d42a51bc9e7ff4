option(LEMMACHECK_UNITY "Compile each library as one file: twice as quick, but an edit costs more" ON)

# The files that match these patterns, in a folder whose name may have wildcards in it.
function(lemmacheck_glob variable)
  string(REGEX REPLACE "([[*?])" "[\\1]" folder "${CMAKE_CURRENT_SOURCE_DIR}")
  set(all "")
  foreach(pattern IN LISTS ARGN)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}/${pattern}")
    list(APPEND all ${files})
  endforeach()
  set(${variable} ${all} PARENT_SCOPE)
endfunction()

# lemmacheck_<name>, from the files that match. Other projects know it as lemmacheck::<export>.
function(lemmacheck_add_library name export)
  lemmacheck_glob(sources ${ARGN})
  add_library(lemmacheck_${name} STATIC ${sources})
  add_library(lemmacheck::${export} ALIAS lemmacheck_${name})
  set_target_properties(lemmacheck_${name} PROPERTIES EXPORT_NAME ${export}
                        UNITY_BUILD ${LEMMACHECK_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  set_property(GLOBAL APPEND PROPERTY LEMMACHECK_PARTS lemmacheck_${name})
  target_link_libraries(lemmacheck_${name} PRIVATE fmt::fmt)
  # Macros name their file, and an installed program must not name this folder.
  target_compile_options(lemmacheck_${name} PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
  if(NOT PROJECT_IS_TOP_LEVEL)  # built only if it is used, and our headers raise no warnings
    set_target_properties(lemmacheck_${name} PROPERTIES EXCLUDE_FROM_ALL ON SYSTEM ON)
  endif()
endfunction()

# For code that spends its time in calls to the library, where optimising only slows the build.
function(lemmacheck_compile_quickly target level)
  if(LEMMACHECK_SANITIZE AND NOT LEMMACHECK_FUZZ)
    target_compile_options(${target} PRIVATE -O0)
  else()
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  endif()
endfunction()
