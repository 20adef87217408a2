# The tools that the product is timed against, and the writer of its inputs, stay out of its environment.
BENCH := .local/bench
BENCH_PEERS := 'markitdown[xlsx]==0.1.10' pandas==3.1.2 python-calamine==0.12.0

# One part alone: make bench PART=goals, month, interfaces or growth.
bench: $(READY) $(BENCH)/.ready
	@$(BIN)/python -m compileall -q libs services prompts
	@PYTHONPATH=$(BENCH)/writer $(BIN)/python -m benchmarks $(PART)

$(BENCH)/.ready: deploy/bench.mk | $(READY)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python $(BENCH)/peers
	$(UV) pip install --quiet --compile-bytecode --python $(BENCH)/peers $(BENCH_PEERS)
	$(UV) pip install --quiet --python $(VENV) --target $(BENCH)/writer xlsxwriter
	@touch $@
