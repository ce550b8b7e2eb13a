/* Preloaded, it counts the allocations that a native stream's calls make. Needs glibc. */
#include <pyvt.h>
#include <stdlib.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

static __thread long count __attribute__((tls_model("initial-exec")));

void *malloc(size_t size) { return count++, __libc_malloc(size); }
void *calloc(size_t n, size_t size) { return count++, __libc_calloc(n, size); }
void *realloc(void *old, size_t size) { return count++, __libc_realloc(old, size); }
void *aligned_alloc(size_t edge, size_t size) { return count++, __libc_memalign(edge, size); }
int posix_memalign(void **out, size_t edge, size_t size) {
    return !(*out = aligned_alloc(edge, size));
}

/* Blocks of growing sizes, with each parameter sent to its bounds, then a reset. */
long allocations(struct pyvt_stream *stream, float *audio, size_t frames) {
    long before = count;
    int status = 0;
    for (size_t size = 0; size <= frames; frames -= size, size = size * 3 / 2 + 1) {
        for (uint32_t i = 0; i < stream->parameter_count; i++) {
            struct pyvt_parameter bounds = stream->parameters[i];
            status |= stream->set_parameter(stream, i, size % 2 ? bounds.low : bounds.high);
        }
        status |= stream->process(stream, audio, audio, size);
        audio += size * stream->channels;
    }
    return status | stream->reset(stream) ? -1 : count - before;
}

static int wasteful_reset(struct pyvt_stream *self) { return free(calloc(1, 1)), 0; }
static int idle(struct pyvt_stream *self, const float *in, float *out, size_t frames) { return 0; }
struct pyvt_stream broken = {.process = idle, .reset = wasteful_reset};
