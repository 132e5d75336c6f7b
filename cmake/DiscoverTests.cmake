# Run by CTest, with `name`, `program` and `require_gpu` set. Adds a test for each of the program's
# own kernels on each back end that it has.

execute_process(COMMAND ${program} list --json - OUTPUT_VARIABLE listing RESULT_VARIABLE failed
  ERROR_QUIET)
if(failed)
  add_test(${name}.list ${program} list)  # Fails, and shows why.
  return()
endif()

string(JSON count LENGTH "${listing}" kernels)
math(EXPR last "${count} - 1")
foreach(position RANGE ${last})
  string(JSON kernel GET "${listing}" kernels ${position} name)
  string(JSON variants GET "${listing}" kernels ${position} variants)
  foreach(backend reference emulated cuda cpu)
    if(variants MATCHES "\"backend\" : \"${backend}\"")
      set(test ${name}.${kernel}.${backend})
      add_test(${test} ${program} verify ${kernel} --backend ${backend})
      if(NOT require_gpu)
        set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 3)
      endif()
    endif()
  endforeach()
endforeach()
