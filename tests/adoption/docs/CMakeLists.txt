# Compiles the C++ blocks of README.md and docs/*.md, as a consumer would.
#
# - A block with `int main(` is a program, built with nothing added.
# - A block after `<!-- excerpt: FILE -->` is not compiled here. Its lines must stand in FILE, in order.
# - Any other block holds declarations, and sees the usual includes and the earlier blocks of its page.
cmake_minimum_required(VERSION 3.25)
project(docs LANGUAGES CXX CUDA)

add_subdirectory(../../.. bitspan)
link_libraries(bitspan::bitspan)
add_compile_options(--extended-lambda)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)

# Moves what precedes `separator` from the variable `text` to `head`. Lists will not do for text with semicolons.
function(take text separator head)
  string(FIND "${${text}}" "${separator}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "${page} expects this in ${text}, at or after its earlier lines:\n${separator}")
  endif()
  string(SUBSTRING "${${text}}" 0 ${at} before)
  string(LENGTH "${before}${separator}" length)
  string(SUBSTRING "${${text}}" ${length} -1 after)
  set(${head} "${before}" PARENT_SCOPE)
  set(${text} "${after}" PARENT_SCOPE)
endfunction()

function(check_excerpt block source)
  file(READ ${bitspan_SOURCE_DIR}/${source} ${source})
  while(NOT block STREQUAL "")
    take(block "\n" line)
    string(STRIP "${line}" line)
    if(NOT line STREQUAL "// ...")
      take(${source} "${line}" skipped)
    endif()
  endwhile()
endfunction()

set(includes [[
#include <thrust/device_vector.h>
#include <bitspan/bitspan.cuh>
#include <cstdint>
#include <vector>
]])
file(GLOB pages ${bitspan_SOURCE_DIR}/README.md ${bitspan_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  file(READ ${page} rest)
  cmake_path(GET page STEM stem)
  string(MAKE_C_IDENTIFIER docs_${stem} stem)
  set(seen "")
  while(rest MATCHES "```(cpp|cuda|c\\+\\+)\n")
    take(rest "${CMAKE_MATCH_0}" prose)
    take(rest "```" block)
    string(REGEX REPLACE "[^\n]" "" seen "${seen}${prose}\n")
    string(LENGTH "${seen}." line)
    string(APPEND seen "${block}")
    set(name ${stem}_${line})

    if(prose MATCHES "<!-- excerpt: ([^ ]+) -->[ \n]*$")
      check_excerpt("${block}" ${CMAKE_MATCH_1})
    elseif(block MATCHES "int main\\(")
      file(WRITE ${PROJECT_BINARY_DIR}/${name}.cu "#line ${line} \"${page}\"\n${block}")
      add_executable(${name} ${PROJECT_BINARY_DIR}/${name}.cu)
    else()
      string(REGEX MATCHALL "#include [^\n]*\n" own "${block}")
      string(APPEND includes ${own})
      string(REGEX REPLACE "#include [^\n]*" "" block "${block}")
      string(APPEND blocks "namespace ${stem} { inline namespace ${name} {\n#line ${line} \"${page}\"\n${block}} }\n")
    endif()
  endwhile()
endforeach()

file(WRITE ${PROJECT_BINARY_DIR}/blocks.cuh "${includes}${blocks}")
add_executable(run_docs run_docs.cu)
target_include_directories(run_docs PRIVATE ${PROJECT_BINARY_DIR})
