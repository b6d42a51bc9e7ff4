# lemmacheck_<name>, from every .cpp in the folders. Other projects know it as lemmacheck::<export>.
function(lemmacheck_add_library name export)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(lemmacheck_${name} STATIC ${sources})
  add_library(lemmacheck::${export} ALIAS lemmacheck_${name})
  set_target_properties(lemmacheck_${name} PROPERTIES EXPORT_NAME ${export})
  # Macros name their file, and an installed program must not name this folder.
  target_compile_options(lemmacheck_${name} PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
  if(NOT PROJECT_IS_TOP_LEVEL)  # built only if it is used, and our headers raise no warnings
    set_target_properties(lemmacheck_${name} PROPERTIES EXCLUDE_FROM_ALL ON SYSTEM ON)
  endif()
  set(sources ${sources} PARENT_SCOPE)
endfunction()

# For sources that spend their time in calls to the library, where optimising only slows the build.
function(lemmacheck_compile_quickly)
  set(level $<$<CONFIG:Release>:-Og>)
  if(LEMMACHECK_SANITIZE AND NOT LEMMACHECK_FUZZ)
    set(level -O0)
  endif()
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${level})
endfunction()
