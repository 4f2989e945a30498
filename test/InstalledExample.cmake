# Installs the module, then builds and runs a copy of the examples, and the C++ in the docs, against it alone.
# They are built as C++17, which is all that the installed headers may need.
set(work ${BUILD}/test/installed)
file(REMOVE_RECURSE ${work})
file(COPY ${SOURCE}/examples/ DESTINATION ${work}/source)

function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()
run(${PYTHON} ${SOURCE}/test/manual.py ${work}/source/Manual.cxx)
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
run(${work}/prefix/bin/ReconstructHologram --version)
run(${CMAKE_COMMAND} -S ${work}/source -B ${work}/build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_CXX_STANDARD=17 -DITK_DIR=${ITK_DIR} -DCMAKE_PREFIX_PATH=${work}/prefix)
run(${CMAKE_COMMAND} --build ${work}/build --parallel 2)

function(expect example line)
  execute_process(COMMAND ${work}/build/${example} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output STREQUAL "${line}\n")
    message(FATAL_ERROR "${example} printed: ${output}")
  endif()
endfunction()
expect(MeasureParticles "x 2.00 y 3.00 depth 100.0 diameter 0.08 ok")
expect(MeasureStrain "u 0.80 exx 0.0100")
expect(EnhanceEdges "slope 127.5")
run(${work}/build/Manual)
