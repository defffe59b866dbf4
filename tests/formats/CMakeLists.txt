find_package(Python 3.9 REQUIRED COMPONENTS Interpreter)

# formats_tests(NAME SOURCES ... KERNELS ... USES ... LINK ... TAGS ...) makes two Catch2 programs of the same tests:
# NAME_host under the sanitizers, and NAME_device. Only KERNELS, which include common/context.hpp, go through nvcc.
function(formats_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;USES;LINK;TAGS")
  add_executable(${name}_host ${arg_SOURCES} ${arg_KERNELS})
  add_executable(${name}_device ${arg_SOURCES})
  target_compile_definitions(${name}_device PRIVATE FORMATS_ON_DEVICE)
  target_compile_options(${name}_device PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(arg_KERNELS)
    formats_device_sources(${name}_device ${arg_KERNELS})
  endif()
  foreach(used IN LISTS arg_USES)
    target_link_libraries(${name}_host PRIVATE ${used}_sanitized)
    target_link_libraries(${name}_device PRIVATE ${used}_device)
  endforeach()
  foreach(program ${name}_host ${name}_device)
    target_link_libraries(${program} PRIVATE Catch2::Catch2WithMain ${arg_LINK})
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests/formats)
    bitspan_add_catch_tests(${program} ${arg_TAGS})
  endforeach()
endfunction()

# formats_pytest(NAME FILES...) runs pytest files twice: NAME.host with the sanitized command, and NAME.device.
set_target_properties(transcode_sanitized PROPERTIES EXCLUDE_FROM_ALL OFF)
function(formats_pytest name)
  set(host_program transcode_sanitized)
  set(device_program transcode)
  foreach(side host device)
    add_test(NAME ${name}.${side} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider --confcutdir ${PROJECT_SOURCE_DIR}/tests/formats
        ${ARGN})
    set_tests_properties(${name}.${side} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
      "TRANSCODE=$<TARGET_FILE:${${side}_program}>;TRANSCODE_ON=${side};ORC_PROBE=${PROJECT_BINARY_DIR}/bin/orc_probe")
  endforeach()
endfunction()

# test_arrow.py loads this into Python, which a library with the sanitizers could not be.
add_library(arrow_bridge MODULE arrow_bridge.cpp)
target_link_libraries(arrow_bridge PRIVATE sides)
set_property(TARGET arrow_bridge PROPERTY LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

formats_tests(codec_tests KERNELS codecs.cpp USES common TAGS snappy batches)
formats_tests(selection_tests SOURCES row_masks.cpp USES orc parquet TAGS row_masks)
formats_pytest(arrow test_arrow.py)
formats_pytest(delete test_delete.py)
formats_pytest(minimal test_minimal.py)
formats_pytest(command test_command.py)
formats_pytest(filters test_filters.py)
formats_pytest(meaning test_notes.py test_times.py)
formats_pytest(random_tables test_random_tables.py)

add_subdirectory(fuzz)
add_subdirectory(orc)
add_subdirectory(parquet)
