/* Runs a pyvt stream from a host's audio thread.
 *
 * In Python, `handle = stream.native()`; `handle.address` points to a struct pyvt_stream for as
 * long as `handle` lives. There is nothing to link. No call here takes the GIL, allocates, waits
 * or makes a system call.
 */
#ifndef PYVT_H
#define PYVT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions only add members at the end of struct pyvt_stream. */
#define PYVT_STREAM_VERSION 1

enum pyvt_status {
    PYVT_OK = 0,
    PYVT_BUSY = 1,   /* another thread is in process or reset; nothing was done */
    PYVT_INVALID = 2 /* a null pointer, or an index or value out of range; nothing was done */
};

struct pyvt_parameter {
    const char *name; /* "semitones"; "1.semitones" for chain[1]; "1.0.semitones" for chain[1][0] */
    double low, high;
};

struct pyvt_stream {
    uint32_t version, latency; /* the latency is in frames, and never changes */

    /* One thread at a time. Any number of frames of interleaved audio; in may be out. */
    int (*process)(struct pyvt_stream *self, const float *in, float *out, size_t frames);
    /* One thread at a time. Forgets all audio. */
    int (*reset)(struct pyvt_stream *self);

    /* Any thread. These are the processor's attributes, which all its streams follow in a ramp. */
    int (*set_parameter)(struct pyvt_stream *self, uint32_t index, double value);
    int (*get_parameter)(struct pyvt_stream *self, uint32_t index, double *value);

    uint32_t sample_rate, channels, parameter_count;
    const struct pyvt_parameter *parameters;
};

#ifdef __cplusplus
}
#endif

#endif
