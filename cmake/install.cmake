# The installed package, and the release archive that `cpack` makes of it. Both can be moved anywhere.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/bitspan)
install(DIRECTORY include/bitspan TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/bitspan)
install(TARGETS bitspan EXPORT bitspan INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT bitspan NAMESPACE bitspan:: FILE bitspan-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(bitspan-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/bitspan-config-version.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME bitspan-${PROJECT_VERSION})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
