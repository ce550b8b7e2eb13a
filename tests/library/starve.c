/* Opens each file with its first allocation failing, then its second, and so on until it opens.
 * Link it with --wrap for malloc, calloc and posix_memalign. It prints how many failed. */
#include <stdio.h>
#include <stdlib.h>

#include <pyvt.h>

void *__real_malloc(size_t), *__real_calloc(size_t, size_t);
int __real_posix_memalign(void **, size_t, size_t);

static long until_failure = -1;

void *__wrap_malloc(size_t size) { return until_failure-- ? __real_malloc(size) : NULL; }
void *__wrap_calloc(size_t n, size_t size) { return until_failure-- ? __real_calloc(n, size) : NULL; }
int __wrap_posix_memalign(void **out, size_t edge, size_t size) {
    return until_failure-- ? __real_posix_memalign(out, edge, size) : 1;
}

int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        struct pyvt_stream *stream;
        long failures = 0;
        int status;
        while (until_failure = failures, (status = pyvt_open(paths[i], 8000, 2, 0, &stream))) {
            if (status != PYVT_NO_MEMORY || stream) return 1;
            failures++;
        }
        if (until_failure < 0) return 1; /* It opened although an allocation had failed. */
        pyvt_close(stream);
        printf("%ld\n", failures);
    }
    return 0;
}
