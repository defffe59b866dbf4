# Catch2, installed or else fetched, and a CTest test for each tag of a program.

include(FetchContent)
FetchContent_Declare(Catch2
  GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.8.1 GIT_SHALLOW ON SYSTEM
  FIND_PACKAGE_ARGS 3.4)
FetchContent_MakeAvailable(Catch2)
enable_testing()

# Catch2 exits with 4 when every test in a run was skipped.
function(bitspan_add_catch_tests program)
  foreach(tag IN LISTS ARGN)
    add_test(NAME ${program}.${tag} COMMAND ${program} [${tag}] --warn UnmatchedTestSpec)
    set_tests_properties(${program}.${tag} PROPERTIES SKIP_RETURN_CODE 4)
  endforeach()
endfunction()
