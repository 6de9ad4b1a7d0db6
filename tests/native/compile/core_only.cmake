# Builds the core and runs a program of it in COPY, a copy of SOURCE from which lib/standard is absent.
# The core's tests need not be built again: they never see that layer's headers, nor link it.

# Copies keep their times, so a second run rebuilds only what has changed.
file(REMOVE_RECURSE ${COPY}/source)
file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/package.json ${SOURCE}/lib ${SOURCE}/examples
  DESTINATION ${COPY}/source)
file(COPY ${SOURCE}/tools/cmake DESTINATION ${COPY}/source/tools)
file(COPY ${SOURCE}/tests/native DESTINATION ${COPY}/source/tests)
file(REMOVE_RECURSE ${COPY}/source/lib/standard)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} -S ${COPY}/source -B ${COPY}/build -DCMAKE_C_COMPILER=${COMPILER}
  -DCMAKE_BUILD_TYPE=Debug -DFW_INSTALL=OFF)
run(${CMAKE_COMMAND} --build ${COPY}/build --target own_storage)
run(${CMAKE_CTEST_COMMAND} --test-dir ${COPY}/build -R "^examples/own_storage$" --no-tests=error)
