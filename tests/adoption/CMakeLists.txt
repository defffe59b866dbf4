# Each of these tests builds a consumer of the library, so they add nothing to the project's own build.

list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)

function(adoption_test name)
  add_test(NAME adoption.${name} COMMAND ${ARGN})
  set_property(TEST adoption.${name} PROPERTY LABELS adoption)
  set_property(TEST adoption.${name} PROPERTY ENVIRONMENT
    CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} VERSION=${PROJECT_VERSION}
    CXX=${CMAKE_CXX_COMPILER} CUDACXX=${CMAKE_CUDA_COMPILER} CUDAARCHS=${architecture})
endfunction()

function(adoption_project name folder)
  adoption_test(${name} ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${name}
    --build-generator ${CMAKE_GENERATOR} --build-makeprogram ${CMAKE_MAKE_PROGRAM} --build-noclean
    --build-options ${ARGN})
endfunction()

foreach(route installed archive fetch subdirectory plain_cxx copied words_alone two_copies mixed_flags)
  adoption_test(${route} ${CMAKE_CURRENT_SOURCE_DIR}/routes.sh ${route})
endforeach()
set_property(TEST adoption.mixed_flags PROPERTY SKIP_RETURN_CODE 77)
foreach(scenario default_streams two_gpus lifetimes)
  adoption_test(${scenario} ${CMAKE_CURRENT_SOURCE_DIR}/processes.sh ${scenario})
  set_property(TEST adoption.${scenario} PROPERTY SKIP_RETURN_CODE 77)
endforeach()
adoption_test(mistakes ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh)
adoption_project(headers_and_nvrtc strict -DEACH_HEADER=ON -DNVRTC=ON -DCMAKE_CUDA_FLAGS=-DNDEBUG)
adoption_project(headers_rdc strict -DEACH_HEADER=ON -DRDC=ON -DSTANDARD=20)
set_tests_properties(adoption.headers_and_nvrtc adoption.headers_rdc PROPERTIES COST 150) # Start these first.

adoption_project(docs docs)
set_property(TEST adoption.docs PROPERTY FIXTURES_SETUP docs)

adoption_test(docs_on_host ${CMAKE_CURRENT_BINARY_DIR}/docs/run_docs host)
adoption_test(docs_on_gpu ${CMAKE_CURRENT_BINARY_DIR}/docs/run_docs gpu)
set_tests_properties(adoption.docs_on_host adoption.docs_on_gpu PROPERTIES FIXTURES_REQUIRED docs SKIP_RETURN_CODE 77)

if(BITSPAN_BUILD_EXAMPLES)
  adoption_test(graph_example graph_example)
  set_property(TEST adoption.graph_example PROPERTY SKIP_RETURN_CODE 77)
endif()
if(BITSPAN_BUILD_FORMATS) # These need the Python packages of environment.yml too.
  find_package(Python 3.9 REQUIRED COMPONENTS Interpreter)
  adoption_test(arrow_example ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/examples/frameworks/arrow_slice.py)
  adoption_test(formats ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/formats formats
    --build-generator Ninja --build-target rows_object --build-noclean --build-options -DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH})
  adoption_test(pip ${CMAKE_COMMAND} -E env PYTHON=${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/routes.sh pip)
endif()
