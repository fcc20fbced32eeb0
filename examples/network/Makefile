# Needs Cruller, the OpenCL loader and LLVM 15 to 19, whose bitcode Cruller can read.
LLVM_CONFIG ?= llvm-config-19
CFLAGS ?= -O2 -Wall

network: network.c expression.c generate.c expression.h generate.h
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^) -DCL_TARGET_OPENCL_VERSION=300 \
	    $(shell pkg-config --cflags --libs cruller OpenCL) \
	    -isystem $(shell $(LLVM_CONFIG) --includedir) $(shell $(LLVM_CONFIG) --ldflags --libs) -lm
