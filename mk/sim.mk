# The simulator's loops over lanes are written for the compiler to vectorise.

$(BUILD)/obj/grader/sim/%.o $(BUILD)/obj/grader/model/%.o: EXTRA_CFLAGS += $(if $(SANITIZE),,-O3) -ffp-contract=off \
    -fno-math-errno
# Counters that are added to as one vector straddle cache lines, and the next access then stalls.
$(BUILD)/obj/grader/sim/memory/by_warp.o: EXTRA_CFLAGS += -fno-tree-slp-vectorize

BENCHES += bench-simulator
.PHONY: bench-simulator
bench-simulator: $(BUILD)/bench-simulator $(BUILD)/bench-simulator-memory $(BUILD)/simulator.ptx
	@$(BUILD)/bench-simulator $(BUILD)/simulator.ptx $(KERNEL)
	@$(BUILD)/bench-simulator-memory $(BUILD)/simulator.ptx $(KERNEL)

# The yardstick is a plain scalar loop, aligned so that its speed is not left to chance.
$(BUILD)/obj/bench/simulator.o: EXTRA_CFLAGS += -fno-tree-vectorize -falign-loops=64
$(BUILD)/bench-simulator: $(call objects,bench/simulator.c) $(CORE)
	$(QUIET)$(LINK) -o $@ $^ $(SYSTEM_LIBRARIES)

$(BUILD)/bench-simulator-memory: $(call objects,bench/simulator_memory.c) $(CORE)
	$(QUIET)$(LINK) -o $@ $^ $(SYSTEM_LIBRARIES)

$(BUILD)/simulator.ptx: bench/simulator.cu
	@mkdir -p $(@D)
	$(QUIET)$(CUDA_COMPILE) -arch=compute_75 -lineinfo -ptx -o $@ $<
