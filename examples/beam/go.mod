module persner/examples/beam

go 1.26.0

require persner v0.0.0

replace persner => ../..
