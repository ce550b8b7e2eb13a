/* pyvt for C and C++ hosts.
 *
 * pyvt_open gives a stream with no Python in the process: link with libpyvt, which is at
 * `pyvt.get_library()`. From Python, `stream.native().address` points to the same struct for as long
 * as the handle lives, and there is nothing to link.
 *
 * No member of a stream takes the GIL, allocates, waits or makes a system call.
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

#define PYVT_MIN_SAMPLE_RATE 8000
#define PYVT_MAX_SAMPLE_RATE 192000
#define PYVT_MAX_CHANNELS 32
#define PYVT_MAX_FILE_SIZE (256 << 20) /* bytes: dozens of voices, and harmless to allocate */

/* A call that fails has done nothing. */
enum pyvt_status {
    PYVT_OK = 0,
    PYVT_BUSY = 1,    /* another thread is in process or reset */
    PYVT_INVALID = 2, /* a null pointer, or an index or value out of range */
    PYVT_NO_MEMORY = 3,
    PYVT_UNREADABLE = 4,   /* no regular file can be read at that path */
    PYVT_DAMAGED = 5,      /* or no file of pyvt's */
    PYVT_OLD_VOICE = 6,    /* version 1: Python must save it again */
    PYVT_PRESET = 7,       /* Python must export it */
    PYVT_NEWER = 8,        /* from a later pyvt */
    PYVT_OFFLINE_ONLY = 9, /* a paper() voice */
    PYVT_LATENCY_TOO_SHORT = 10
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

    /* Any thread. A change starts a ramp of 20 ms at the next frame that goes in, and ends the
     * parameter's curve if it has one. A key, a scale and steps are rounded, and have no ramp. */
    int (*set_parameter)(struct pyvt_stream *self, uint32_t index, double value);
    int (*get_parameter)(struct pyvt_stream *self, uint32_t index, double *value);

    uint32_t sample_rate, channels, parameter_count;
    const struct pyvt_parameter *parameters;
};

#ifdef __GNUC__
#define PYVT_API __attribute__((visibility("default")))
#else
#define PYVT_API
#endif

/* Opens an exported chain or a voice. Any thread but the audio thread: it reads and allocates.
 *
 * latency_ms bounds the whole delay. 0 asks for the default: 40, or the least possible if that is
 * more. Returns a status, and leaves *out null unless that is PYVT_OK. */
PYVT_API int pyvt_open(const char *path, uint32_t sample_rate, uint32_t channels, double latency_ms,
                       struct pyvt_stream **out);

/* The same from a file's bytes, which are not needed once it returns. */
PYVT_API int pyvt_open_memory(const void *data, size_t size, uint32_t sample_rate,
                              uint32_t channels, double latency_ms, struct pyvt_stream **out);

/* Frees a stream that no thread is in. It does nothing with null, or with a stream of Python's. */
PYVT_API void pyvt_close(struct pyvt_stream *stream);

/* A status's cause and remedy, in English. The text is constant. */
PYVT_API const char *pyvt_error_text(int status);

#ifdef __cplusplus
}
#endif

#endif
