foreach(example orc_streams parquet_page)
  add_executable(${example} ${example}.cu)
  target_link_libraries(${example} PRIVATE bitspan_checked)
endforeach()
