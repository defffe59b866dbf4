if(BITSPAN_BUILD_FORMATS)
  add_subdirectory(formats)
endif()
