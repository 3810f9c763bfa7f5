# .ci/compare/topology builds this against each library that it compares.
add_library(print-properties OBJECT print.c)
