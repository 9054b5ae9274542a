NVCC = nvcc
FLAGS = -O2 -Iinclude -arch=sm_80

app: main.o letter.o first.o second.o liboffsets.a
	$(NVCC) $(FLAGS) -Xcompiler -fopenmp -o $@ main.o letter.o first.o second.o -L. -loffsets -lcublas

liboffsets.a: offsets.o
	$(NVCC) -lib -o $@ $^

first.o offsets.o: %.o: src/%.cu
	$(NVCC) $(FLAGS) -dc $<

second.o: src/second.cu
	$(NVCC) $(FLAGS) -MMD -c $< -o $@

main.o: src/main.cpp
	$(NVCC) $(FLAGS) -std=c++14 -DGREETING='"two words"' -Xcompiler -fopenmp -c $<

letter.o: src/letter.c
	$(NVCC) -c $<
