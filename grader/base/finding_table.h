/* finding_table.h: every kind of finding. The enum, the ids in JSON, the hints and the text of
 * `labcheck explain` all come from these rows. Ids are public: add rows, never rename one.
 *
 * X(name, id, usual severity, title, hint, explanation). A hint says where to look and leaves the
 * fix to the student. Rows are in the order in which a student should deal with them, so a cause
 * stands above what it leads to. */
#ifndef BASE_FINDING_TABLE_H
#define BASE_FINDING_TABLE_H

/* clang-format off */
#define JUNK_IS_FOLLOWED \
  " The simulator follows the value: it is an error once it reaches the host, an address or a lab's output, and nothing is said if it is thrown away."

#define FINDING_TABLE(X) \
X(COMPILE_ERROR, "compile-error", ERROR, "The file does not compile", \
  "Start with the first message: the later ones often follow from it.", \
  "nvcc, ptxas or the linker refused the file, so nothing could run. A function that can reach its end without returning a value counts as an error too, because its result would be junk.") \
X(MISSING_ENTRY, "missing-entry", ERROR, "An entry point is missing", \
  "Compare your function's name and parameter types with the lab's header, one by one.", \
  "The grader calls the functions that the lab's header declares. In C++ a function with the same name and any other parameter type is a different function, so the compiler does not complain.") \
X(FORBIDDEN_CALL, "forbidden-call", ERROR, "A call that the lab does not allow", \
  "The lab's header lists the calls that an entry may make.", \
  "The work has to happen on the device, so an entry may not copy device data to the host. Graded code also runs in a sandbox, where it cannot open files, start processes or use the network.") \
X(LAUNCH_CONFIG, "launch-config", ERROR, "The launch has an impossible shape", \
  "Work out the grid and the block for this case by hand. Which limit do they break?", \
  "A block has 1 to 1024 threads, at most 64 along z. A grid has at least one block along each axis, and at most 65535 along y and z. A refused launch runs nothing, and only cudaGetLastError tells.") \
X(LAUNCH_SHARED_SIZE, "launch-shared-size", ERROR, "The launch asks for too much shared memory", \
  "Who shares one piece of shared memory: the grid, or a block?", \
  "The third launch argument is the number of bytes for each block. With the kernel's static arrays it must fit in 48 KB, unless cudaFuncSetAttribute has raised that kernel's limit.") \
X(LAUNCH_RESOURCES, "launch-resources", ERROR, "The block needs more registers than an SM has", \
  "Multiply ptxas's registers per thread by the threads in your block.", \
  "All threads of a block live on one SM, which has 65536 registers and hands them out a warp at a time. Fewer threads, or fewer values live at once, make the block fit.") \
X(RUNTIME_ERROR, "runtime-error", ERROR, "A runtime call failed", \
  "Check the call's pointers, sizes and direction against its documentation.", \
  "A CUDA runtime call was refused, or the entry returned an error although its arguments were valid.") \
X(OUT_OF_BOUNDS_HOST, "out-of-bounds-host", ERROR, "A copy goes past the end of the host's block", \
  "How many bytes does the host's array have, and how many does this call span?", \
  "The runtime cannot tell how large a host array is. A copy that is too long reads other data, or damages it. In a 2-D copy each side has its own pitch.") \
X(TIMEOUT, "timeout", ERROR, "The code does not finish", \
  "Which loop's condition stays true for this case?", \
  "A kernel is stopped after a fixed number of instructions, far above what a plain solution needs, so the machine's load changes nothing. Host code has a limit on processor time.") \
X(RESOURCE_LIMIT, "resource-limit", ERROR, "The code went past one of the grader's limits", \
  "Is something allocated, launched, called or printed in a loop that never ends?", \
  "Memory, launches, call depth, output and compile size all have limits, set well above what the labs need.") \
X(DIVISION_BY_ZERO, "division-by-zero", ERROR, "An integer is divided by zero", \
  "For which case and thread is the divisor 0?", \
  "A GPU does not stop at x / 0 or x % 0. It goes on with a result that means nothing." JUNK_IS_FOLLOWED) \
X(OUT_OF_BOUNDS_GLOBAL, "out-of-bounds-global", ERROR, "Access outside a global allocation", \
  "Work out this thread's index by hand. What should a thread at, or beyond, the edge do?", \
  "A GPU only faults when an address is far from every allocation. Just outside one it reads or damages other data in silence. The padding after a pitched row may be read, but not written.") \
X(OUT_OF_BOUNDS_SHARED, "out-of-bounds-shared", ERROR, "Access outside shared memory", \
  "How many bytes does the block have, and what is the largest index that it uses?", \
  "Each shared array has the size it was declared with, and extern arrays have the bytes that the launch's third argument gave. A small overrun often goes unnoticed on a GPU, because shared memory is handed out in larger steps.") \
X(OUT_OF_BOUNDS_LOCAL, "out-of-bounds-local", ERROR, "Access outside a thread's own array", \
  "What range of indexes can this line produce?", \
  "An array declared in a kernel belongs to one thread. Going past its end damages that thread's other variables.") \
X(OUT_OF_BOUNDS_CONSTANT, "out-of-bounds-constant", ERROR, "Access outside a constant array or parameter", \
  "What range of indexes can this line produce?", \
  "__constant__ arrays and kernel parameters have the size they were declared with. A GPU reads whatever lies next to them.") \
X(MISALIGNED, "misaligned", ERROR, "Misaligned access", \
  "Is this address a multiple of the size of the type that you read or write through it?", \
  "An access of 2, 4, 8 or 16 bytes needs an address that is a multiple of that size. Casting a pointer does not make it so. On a GPU the kernel stops with cudaErrorMisalignedAddress.") \
X(TEXTURE_USE, "texture-use", ERROR, "A texture or surface object is used wrongly", \
  "Which call made this object, and of what kind of memory?", \
  "An object works from its creation until it is destroyed. Linear memory is read with tex1Dfetch, pitched memory with tex2D, and an array with the function for its dimensions. A GPU gives 0 for any other lookup, and reports no error.") \
X(INVALID_FREE, "invalid-free", ERROR, "A kernel frees what it may not", \
  "Which one thread owns this memory, and is this the pointer that malloc or new gave it?", \
  "In a kernel, free and delete take a pointer that malloc or new gave in a kernel, and take it once. Memory from cudaMalloc is freed by the host.") \
X(KERNEL_TRAP, "kernel-trap", ERROR, "A kernel stopped itself", \
  "Which condition does this line insist on, and why is it false for this thread?", \
  "A failed assert or __trap() ends the kernel, and every later runtime call returns an error.") \
X(DIVERGENT_BARRIER, "divergent-barrier", ERROR, "Threads of a block disagree about a barrier", \
  "Does every thread that is still running reach this same __syncthreads()?", \
  "A barrier is one place in the code that all running threads of a block must reach. Barriers in the two arms of a branch are two barriers; a GPU may pair them up, hang or go wrong. The same holds for the lanes named in the mask of a warp operation.") \
X(WARP_MASK, "warp-mask", ERROR, "A lane is not in its own mask", \
  "Which lanes reach this line, and which does the mask name?", \
  "The mask of a shuffle, a vote or __syncwarp() must name every lane that runs it. For a lane outside the mask, CUDA promises no result.") \
X(SHARED_ALIAS, "shared-alias", ERROR, "Two extern __shared__ arrays are one", \
  "A block has one piece of dynamic shared memory. Where in it should the second array begin?", \
  "Every extern __shared__ array of a kernel begins at the same address, whatever its name. To have two, declare one and let a pointer start after its first part.") \
X(RACE_SHARED, "race-shared", ERROR, "Race on shared memory", \
  "What makes one of these two threads wait for the other?", \
  "Two threads touch the same byte, at least one writes, and no barrier lies between. The result depends on which runs first. Lanes of one warp need not stay in step either: they need __syncwarp().") \
X(RACE_GLOBAL, "race-global", ERROR, "Race on global memory", \
  "Which one thread should own this element?", \
  "Two threads of one launch touch the same byte, at least one writes, and nothing orders them. Blocks run in any order, and __syncthreads() does not reach across blocks.") \
X(RACE_STREAMS, "race-streams", ERROR, "Race between streams", \
  "What makes the later stream wait for the earlier one?", \
  "Work in different streams may run in any order, or at once. Two launches or copies touch the same byte, at least one writes, and no event, synchronisation or default stream orders them. The same holds for two nodes of a graph with no path between them.") \
X(RACE_HOST, "race-host", ERROR, "Race between the host and the device", \
  "Which call makes the host wait for this work first?", \
  "A launch or an asynchronous copy returns before it is done. Until the host has waited for it, the host may not read what it writes, nor change what it reads.") \
X(INPUT_MODIFIED, "input-modified", ERROR, "The input was changed", \
  "Which pointer does this store go through?", \
  "Inputs belong to the caller, who may use them again. Scratch space comes from shared memory or cudaMalloc.") \
X(UNINITIALIZED_SHARED, "uninitialized-shared", ERROR, "Use of shared memory that nothing wrote", \
  "Which thread should have filled this slot, and did it get that far?", \
  "Shared memory starts as junk, so this usually points at a gap in the tile or its halo." JUNK_IS_FOLLOWED) \
X(UNINITIALIZED_GLOBAL, "uninitialized-global", ERROR, "Use of global memory that nothing wrote", \
  "What should have filled this element first?", \
  "Neither cudaMalloc nor cudaMallocManaged promises to clear memory." JUNK_IS_FOLLOWED) \
X(UNINITIALIZED_LOCAL, "uninitialized-local", ERROR, "Use of an array element that the thread never set", \
  "Where does this array get its first values?", \
  "An array declared in a kernel starts as junk, as one in a C function does." JUNK_IS_FOLLOWED) \
X(SHUFFLE_SOURCE, "shuffle-source", ERROR, "A shuffle reads a lane that takes no part", \
  "Where is that lane by now? Does it have to leave before this line?", \
  "A shuffle reads another lane's register, so that lane has to run the shuffle too. One that has returned, does not exist or is not in the mask gives junk." JUNK_IS_FOLLOWED) \
X(HOST_CRASH, "host-crash", ERROR, "The host code crashed or exited", \
  "Does host code read through a device pointer, divide by zero, or exit after an error?", \
  "The part of the file that runs on the CPU ended before the entry returned. Device pointers are only numbers on the host: they may be passed on, but not followed.") \
X(UNWRITTEN_OUTPUT, "unwritten-output", ERROR, "Part of the output was never written", \
  "Which thread should write the first missing element, and does the launch include it?", \
  "The grader fills the output with junk first, and some of that junk is still there. Integer division rounds down, so a grid sized by it leaves out a last, partial block.") \
X(WRONG_OUTPUT, "wrong-output", ERROR, "Wrong output", \
  "Work the first wrong element out by hand. What do the wrong ones have in common?", \
  "The output differs from the CPU reference. Where the wrong elements lie is the clue: at the borders, at block boundaries, from the second row on, or everywhere.") \
X(UNCHECKED_ERROR, "unchecked-error", ERROR, "A failed launch went unreported", \
  "A launch returns nothing. Which call tells you that it was refused?", \
  "A refused launch does not run and raises no signal. cudaDeviceSynchronize then succeeds, since nothing is running: the error is only kept for cudaGetLastError.") \
X(GPU_MISMATCH, "gpu-mismatch", ERROR, "The run on the GPU went wrong", \
  "What changes at this size: does an index overflow an int, or is another kernel chosen?", \
  "Speed points need right output on the GPU at the timed size, from kernels that are also sound on the simulator. The other points stay as the simulator gave them.") \
X(UNSUPPORTED, "unsupported", WARNING, "The simulator cannot run this", \
  "This is the grader's gap, not your mistake. Tell the course staff, or write it another way.", \
  "The code is valid but uses an instruction or a runtime call that the simulator lacks. The checks that need it are not graded; they are never scored as zero.") \
X(LAUNCH_NOT_AWAITED, "launch-not-awaited", WARNING, "The program ends without waiting for a launch", \
  "Which call waits for a kernel, and returns its error?", \
  "A launch returns at once. If the program then ends, the kernel may never finish, its errors go unseen, and what it printed is lost.") \
X(TEXTURE_RANGE, "texture-range", WARNING, "A fetch lies outside its texture", \
  "What range of indexes can this line produce? Does sizeInBytes count bytes?", \
  "Address modes do not apply to tex1Dfetch. Outside the texture it gives 0, which is only right if the kernel counts on it.") \
X(NOT_FINITE, "not-finite", WARNING, "A NaN or an infinity is made", \
  "Work out this line's operands for that thread. Which one is zero, negative or very large?", \
  "Floating-point arithmetic never stops. It gives an infinity for 1 / 0 or an overflow, and a NaN for 0 / 0 or the root of a negative number, and later results inherit them. Nothing is said of a value that is thrown away, or of an infinity that the program wrote itself.") \
X(SINGLE_THREAD, "single-thread", WARNING, "One thread does all the work", \
  "Which rounds of its loop could other threads take, and how many blocks would they fill?", \
  "A launch of <<<1, 1>>> uses one lane of one warp on one SM. A GPU's thread is slower than a CPU's core, and the card is only fast with many thousands of them at once.") \
X(SHARED_OVERSIZED, "shared-oversized", WARNING, "More shared memory than the block needs", \
  "Count the values that one block reads. How many bytes is that?", \
  "Shared memory that a block reserves is lost to the other blocks of its SM, so fewer run at once.") \
X(SHARED_BYPASSED, "shared-bypassed", WARNING, "The data does not pass through shared memory", \
  "Follow one value from its load to its store. Where does it wait in between?", \
  "The simulator follows each value from the input to the output. These points are for values that go through shared memory on the way.") \
X(UNCOALESCED, "uncoalesced", WARNING, "A warp's global access is scattered", \
  "Write down the addresses of lanes 0, 1 and 2. How far apart are they?", \
  "Global memory moves in 32-byte sectors. A warp whose lanes touch neighbouring addresses needs few of them; lanes a row apart need one each.") \
X(REDUNDANT_LOADS, "redundant-loads", WARNING, "The same input is loaded again and again", \
  "How many threads of a block load this same value? Where could they share it?", \
  "Each global load asks for its sectors anew, even when a neighbour has just fetched them. A block can fetch a value once and keep it in shared memory.") \
X(REDUNDANT_STORES, "redundant-stores", WARNING, "Far more is stored than the output holds", \
  "Which of these values are final? Where could the others wait?", \
  "Every global store or atomic sends its sectors out of the SM. Values that are still changing belong in registers or shared memory, to be stored once at the end.") \
X(CONTENDED_ATOMICS, "contended-atomics", WARNING, "Many atomics queue for few addresses", \
  "Which threads could add their values up first, and send one atomic for all of them?", \
  "Atomics on one address happen one after another, however many threads ask. A thread can sum in a register first, a warp by shuffles, and a block in shared memory.") \
X(FEW_BLOCKS, "few-blocks", WARNING, "A few blocks do most of the work", \
  "A block runs on one SM. How many SMs has a card, and what do the others do meanwhile?", \
  "A card has dozens of SMs, each with room for several blocks. It only reaches its memory's speed when all of them load.") \
X(SERIAL_LOAD, "serial-load", WARNING, "A few lanes load while the rest wait", \
  "How many lanes of the warp are active on this line? Could the others help?", \
  "A load request costs the same for one active lane as for 32. One thread that copies a halo in a loop makes a request for each value.") \
X(LITTLE_REUSE, "little-reuse", WARNING, "A thread makes little use of each value that it loads", \
  "Which other outputs need this same value? Could one thread make several of them?", \
  "Even shared memory delivers values more slowly than an SM can multiply them. A thread that keeps several outputs in registers can use one loaded value for many of them.") \
X(NARROW_LOADS, "narrow-loads", WARNING, "The loads are narrower than they could be", \
  "Which type moves 16 bytes in one load? For which sizes is its address aligned?", \
  "A request takes an instruction, an address and a guard, whether each lane asks for 4 bytes or for 16. With float4, the same data take a quarter of the requests.") \
X(BANK_CONFLICT, "bank-conflict", WARNING, "Shared-memory bank conflict", \
  "Take each lane's word address modulo 32. Which lanes land in one bank?", \
  "Shared memory has 32 banks of 4-byte words. Different words in one bank are served one after another, in wavefronts; lanes that read the same word share one.") \
X(DIVERGENT_REDUCTION, "divergent-reduction", WARNING, "The reduction diverges", \
  "Which threads work in the second step? What if as many threads worked, but neighbouring ones?", \
  "With a test such as t % (2 * s) == 0, every warp keeps a few working lanes and has to run each step. If the working threads are neighbours, whole warps have nothing to do and cost nothing.") \
X(LOCAL_MEMORY, "local-memory", WARNING, "An array lives in local memory", \
  "Which index is unknown until the kernel runs? A loop that is not unrolled has one too.", \
  "Registers have no addresses. An array that is indexed at run time goes to the thread's stack frame, which lies in device memory.") \
X(SPILL, "spill", WARNING, "Registers spill to local memory", \
  "How many values are live at once, and what limits this kernel's registers?", \
  "When more values are live than the register limit allows, ptxas parks some in the stack frame and loads them again later.") \
X(REGISTER_GOAL, "register-goal", WARNING, "The kernel's registers miss the part's goal", \
  "Read ptxas's line for this kernel. Which values does the compiler really have to keep?", \
  "The compiler folds constants and drops values that cannot reach an output, and __launch_bounds__ limits what is left. Only ptxas's report tells how many registers a kernel takes.") \
X(CONSTANT_DIVERGENCE, "constant-divergence", WARNING, "Lanes read different constant addresses", \
  "Do all lanes of a warp use the same index on this line?", \
  "Constant memory, where kernel parameters live too, serves one address at a time. A warp that reads 32 different addresses replays the load 32 times.") \
X(SMALL_BLOCKS, "small-blocks", WARNING, "The blocks are too small", \
  "How many lanes has a warp, and how many warps has this block?", \
  "A warp has 32 lanes and belongs to one block, so a smaller block leaves lanes idle. A card also starts blocks at a fixed rate, whatever their size. Blocks of 128 to 512 threads suit most kernels.") \
X(SPEED_AT_RISK, "speed-at-risk", WARNING, "The estimated time would lose speed points", \
  "Start with the limit that the estimate names. What would take work away from it?", \
  "With no GPU, speed stays pending, and a model of a card estimates the time. The estimate carries no points, but it is usually close to what that card measures.") \
X(SLOW, "slow", WARNING, "Slower than the lab's target", \
  "Run `make native` under Nsight Compute: what limits the kernel?", \
  "Speed is the time of a device copy of the same bytes, divided by your time, both measured in one run.") \
X(WRONG_ANSWER, "wrong-answer", WARNING, "A question is unanswered or its answer is wrong", \
  "Answers are comment lines such as `// Q1: 12`. Work it out by hand, then compare with the counts.", \
  "Numeric answers are checked by calculation, or against your own kernel. Written ones go to your instructor and carry no automatic points.") \
X(COMPILER_WARNING, "compiler-warning", NOTE, "The compiler has a remark", \
  "The remark itself costs no points, but it often marks a slip.", \
  "nvcc accepted the file and warned about this line.")
/* clang-format on */

#endif
