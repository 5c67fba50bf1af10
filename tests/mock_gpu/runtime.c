// The CUDA calls that PyTorch makes, for one device whose memory is the host's and which runs no kernel.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MEMORY (8ul << 30)
#define HANDLE ((void *)8)
#define MOST_BLOCKS 100000

typedef struct { char *start; size_t bytes; int pinned; } Block;

static Block blocks[MOST_BLOCKS];
static int block_count;
static size_t used, stream_count;
static cudaStream_t capturing;  // the stream that is being recorded, if any
static unsigned long long capture_count;
static __thread cudaError_t last_error;
int ignores_launches;  // set while PyTorch prepares its random numbers for a recording

static cudaError_t fail_if(int condition, cudaError_t error) { return condition ? last_error = error : cudaSuccess; }
static int is_capturing(cudaStream_t stream) { return capturing && stream == capturing; }

// The device

cudaError_t cudaGetDeviceCount(int *count) { *count = 1; return 0; }
cudaError_t cudaGetDevice(int *device) { *device = 0; return 0; }
cudaError_t cudaSetDevice(int device) { return fail_if(device, cudaErrorInvalidDevice); }
cudaError_t cudaDriverGetVersion(int *version) { *version = CUDART_VERSION; return 0; }
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr name, int device) { *value = 0; return 0; }
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    *properties = (struct cudaDeviceProp){
        .name = "mock", .major = 9, .multiProcessorCount = 132, .totalGlobalMem = MEMORY, .warpSize = 32};
    return 0;
}
cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() { cudaError_t error = last_error; last_error = 0; return error; }
cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **given, size_t shared, cudaStream_t on) {
    return fail_if(!ignores_launches, cudaErrorNotSupported);
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) { *flags = 0; *active = 1; return 0; }
int cuCtxGetCurrent(void **context) { *context = HANDLE; return 0; }
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags, enum cudaDriverEntryPointQueryResult *missing) {
    *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    if (missing) *missing = !*function;
    return 0;
}

// Memory. A forked process cannot read the device's.

static cudaError_t allocate(void **start, size_t bytes, int pinned) {
    if (fail_if(!pinned && used + bytes > MEMORY, cudaErrorMemoryAllocation)) return last_error;
    *start = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!pinned) madvise(*start, bytes, MADV_DONTFORK), used += bytes;
    blocks[__sync_fetch_and_add(&block_count, 1)] = (Block){*start, bytes, pinned};
    return 0;
}
static Block *block_of(const char *address) {
    for (Block *block = blocks; block < blocks + block_count; block++)
        if (block->start <= address && address < block->start + block->bytes) return block;
    return 0;
}
cudaError_t cudaMalloc(void **start, size_t bytes) { return allocate(start, bytes, 0); }
cudaError_t cudaHostAlloc(void **start, size_t bytes, unsigned flags) { return allocate(start, bytes, 1); }
cudaError_t cudaFree(void *start) {
    Block *block = block_of(start);
    if (block) munmap(start, block->bytes), used -= block->pinned ? 0 : block->bytes, block->bytes = 0;
    return 0;
}
cudaError_t cudaFreeHost(void *start) { return cudaFree(start); }
cudaError_t cudaMemGetInfo(size_t *free, size_t *total) { *free = MEMORY - used; *total = MEMORY; return 0; }
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address) {
    Block *block = block_of(address);
    *attributes = (struct cudaPointerAttributes){.type = block && block->pinned ? cudaMemoryTypeHost : 0};
    return 0;
}
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t on) {
    memcpy(to, from, bytes);
    return 0;
}

// Streams and events. All work is done at once, so only the rules of a recording are left.

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) { *least = 0; *greatest = -3; return 0; }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    *stream = (cudaStream_t)(__sync_add_and_fetch(&stream_count, 1) << 12);
    return 0;
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return 0; }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return fail_if(is_capturing(stream), cudaErrorStreamCaptureUnsupported);
}
cudaError_t cudaDeviceSynchronize() { return fail_if(capturing != 0, cudaErrorStreamCaptureUnsupported); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) { *event = calloc(1, sizeof(int)); return 0; }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { *(int *)event = is_capturing(stream); return 0; }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return cudaEventRecord(event, stream);
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return fail_if(capturing && *(int *)event != is_capturing(stream), cudaErrorStreamCaptureIsolation);
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return 0; }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return 0; }
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t from, cudaEvent_t to) { *milliseconds = 1; return 0; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { free(event); return 0; }

// Graphs. `mock_device.py` keeps their contents.

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    capturing = stream, capture_count++;
    return 0;
}
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) { capturing = 0; *graph = HANDLE; return 0; }
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    *status = is_capturing(stream);
    return 0;
}
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                                     cudaGraph_t *graph, const cudaGraphNode_t **nodes, const cudaGraphEdgeData **edges,
                                     size_t *count) {
    if (id) *id = capture_count;
    if (graph) *graph = HANDLE;
    if (count) *count = 0;
    return cudaStreamIsCapturing(stream, status);
}
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) { return 0; }
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) { *count = 1; return 0; }
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph, unsigned long long flags) {
    *ready = HANDLE;
    return 0;
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return 0; }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return 0; }
