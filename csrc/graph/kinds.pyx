"""The table of built-in processors and their parameters.

Exports hold these names, and the values in this order: add parameters at the end only.
"""

from libc.string cimport memcmp, strlen

from base.control cimport GAPS, STEPS
from graph.gain cimport gain_new
from graph.gate cimport gate_new
from graph.highpass cimport highpass_new
from graph.limiter cimport limiter_latency, limiter_new
from transforms.convert cimport convert_new, convert_read
from transforms.formant_shift cimport formant_shift_new
from transforms.frequency_warp cimport frequency_warp_new, frequency_warp_read
from transforms.gender_shift cimport gender_shift_new, gender_shift_read
from transforms.harmony cimport harmony_new
from transforms.pitch_correct cimport pitch_correct_new
from transforms.pitch_shift cimport pitch_shift_new
from transforms.roughness cimport roughness_new
from transforms.set_pitch cimport set_pitch_new
from transforms.vibrato cimport vibrato_new
from transforms.whisper cimport whisper_new

cdef Kind[32] KINDS
cdef int kind_count


cdef void fill_kinds() noexcept nogil:
    add("Chain", CHAIN)
    add("Mix", MIX)
    add("Foreign", FOREIGN)

    voice("PitchShift", pitch_shift_new, NULL)
    parameter("semitones", -24, 24)
    parameter("range_ratio", 0, 4)
    voice("FormantShift", formant_shift_new, NULL)
    parameter("ratio", 0.5, 2)
    voice("FrequencyWarp", frequency_warp_new, frequency_warp_read)
    voice("GenderShift", gender_shift_new, gender_shift_read)
    parameter("amount", 0, 1.5)
    voice("Whisper", whisper_new, NULL)
    parameter("amount", 0, 1)
    voice("Convert", convert_new, convert_read)
    parameter("amount", 0, 1)

    voice("SetPitch", set_pitch_new, NULL)
    parameter("f0_hz", 0, 4400)[0] = GAPS
    voice("PitchCorrect", pitch_correct_new, NULL)
    scale_parameters()
    parameter("retune_ms", 0, 1000)
    parameter("amount", 0, 1)
    voice("Harmony", harmony_new, NULL)
    scale_parameters()
    parameter("steps", -24, 24)[0] = STEPS
    voice("Vibrato", vibrato_new, NULL)
    parameter("rate_hz", 0.1, 20)
    parameter("semitones", 0, 12)
    voice("Roughness", roughness_new, NULL)
    parameter("amount", 0, 1)
    parameter("growl", 0, 1)

    effect("Gain", gain_new, NULL)
    parameter("gain_db", -120, 60)
    effect("HighPass", highpass_new, NULL)
    parameter("cutoff_hz", 1, 20_000)
    effect("NoiseGate", gate_new, NULL)
    parameter("threshold_db", -120, 0)
    effect("Limiter", limiter_new, limiter_latency)
    parameter("ceiling_db", -60, 0)


cdef Kind* add(const char* name, Role role) noexcept nogil:
    global kind_count
    cdef Kind* kind = &KINDS[kind_count]
    kind.name, kind.role = name, role
    kind_count += 1
    return kind


cdef void voice(const char* name, NewTransform transform, ReadSettings read) noexcept nogil:
    cdef Kind* kind = add(name, VOICE)
    kind.transform, kind.read = transform, read


cdef void effect(const char* name, NewEffect new_effect, Latency latency) noexcept nogil:
    cdef Kind* kind = add(name, EFFECT)
    kind.effect, kind.latency = new_effect, latency


cdef Motion* parameter(const char* name, double low, double high) noexcept nogil:
    """It glides, unless another motion is put where the result points."""
    cdef Kind* kind = &KINDS[kind_count - 1]
    kind.parameters[kind.parameter_count] = pyvt_parameter(name, low, high)
    kind.parameter_count += 1
    return &kind.motions[kind.parameter_count - 1]


cdef void scale_parameters() noexcept nogil:
    """Those that `scale_of` reads."""
    parameter("key", 0, 11)[0] = STEPS
    parameter("scale", 1, 4095)[0] = STEPS
    parameter("tuning_hz", 380, 500)


cdef const Kind* kind_named(const char* name, size_t length) noexcept nogil:
    """Or NULL."""
    cdef int i
    for i in range(kind_count):
        if strlen(KINDS[i].name) == length and not memcmp(KINDS[i].name, name, length):
            return &KINDS[i]
    return NULL
