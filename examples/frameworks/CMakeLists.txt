# The Python examples compile their own sources.
add_executable(graph_example graph.cu)
target_link_libraries(graph_example PRIVATE bitspan::bitspan)
