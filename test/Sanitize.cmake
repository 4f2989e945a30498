# ./dev sanitize includes this. Only the library is optimised: the rest would take longer to compile than to run.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -g1 -w -march=native -DHWY_COMPILE_ONLY_STATIC
                    $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,-O1,-O0>)
add_link_options(${sanitizers})
