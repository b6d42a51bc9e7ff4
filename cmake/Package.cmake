# What cmake --install copies, and the .tar.gz and .deb that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/lemmacheck)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lemmacheck)
set(cases_folder ${CMAKE_INSTALL_DATADIR}/lemmacheck/cases)

# The same claims, in a program that knows nothing of this build or these sources.
file(RELATIVE_PATH suite_CASES /${CMAKE_INSTALL_BINDIR} /${cases_folder})
set(ctest_folder "")
set(output "")
configure_file(cmake/suite_main.cpp.in installed/main.cpp @ONLY)
add_executable(lemmacheck_installed ${PROJECT_BINARY_DIR}/installed/main.cpp)
lemmacheck_link_claims(lemmacheck_installed)
set_target_properties(lemmacheck_installed PROPERTIES OUTPUT_NAME lemmacheck
                      RUNTIME_OUTPUT_DIRECTORY installed INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lemmacheck_installed)
install(DIRECTORY ctest/cases/ DESTINATION ${cases_folder})

get_property(parts GLOBAL PROPERTY LEMMACHECK_PARTS)
install(TARGETS ${parts} lemmacheck_lib
        EXPORT lemmacheck INCLUDES DESTINATION ${header_folder})
install(DIRECTORY lib prove generators formats harness
        DESTINATION ${header_folder} FILES_MATCHING PATTERN *.hpp REGEX "/harness/include$" EXCLUDE)
install(FILES harness/include/lemmacheck.hpp DESTINATION ${header_folder})
install(FILES tools/cli/suite_main.hpp DESTINATION ${header_folder}/tools/cli)

install(EXPORT lemmacheck NAMESPACE lemmacheck:: FILE lemmacheckTargets.cmake
        DESTINATION ${package_folder})
# A program written for one release works with every later one.
write_basic_package_version_file(lemmacheckConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/lemmacheckConfigVersion.cmake cmake/lemmacheckConfig.cmake
              cmake/AddSuite.cmake cmake/suite_main.cpp.in cmake/discover_tests.cmake.in
        DESTINATION ${package_folder})
install(FILES README.md CHANGELOG.md LICENSE CITATION.cff DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN build EXCLUDE)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_VENDOR "The lemmacheck authors")
set(CPACK_PACKAGE_CONTACT "The lemmacheck authors")
set(CPACK_PACKAGE_DESCRIPTION "Property-based checks of hand-built transformers, in exact and \
fixed-point\narithmetic: the program, and the libraries for checking another paper.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, libgtest-dev, librapidcheck-dev, nlohmann-json3-dev")
if(LEMMACHECK_WITH_FLINT AND CALCIUM_HEADERS)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libcalcium-dev, libantic-dev, libflint-arb-dev")
endif()
if(LEMMACHECK_WITH_Z3 AND Z3_HEADERS)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libz3-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, graphviz, make")
include(CPack)
