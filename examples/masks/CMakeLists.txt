foreach(example offset_copy tour)
  add_executable(${example} ${example}.cu)
  target_link_libraries(${example} PRIVATE bitspan_checked)
  add_test(NAME examples.${example} COMMAND ${example})
endforeach()
set_tests_properties(examples.offset_copy PROPERTIES SKIP_RETURN_CODE 4)
set_tests_properties(examples.tour PROPERTIES PASS_REGULAR_EXPRESSION
  "9 of 12 .*day 2 .*6 days .*3 have .*are 18 19 17\n.*5 and 4 .*outside a size of 16")
