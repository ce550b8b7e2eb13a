# A stage that transforms interleaved, finite audio in place. It is the first member of a struct
# that holds the rest. Nodes in series are a list.
cdef struct Node:
    void (*process)(Node* self, float* audio, Py_ssize_t frames) noexcept nogil
    void (*reset)(Node* self) noexcept nogil  # once the arena has been cleared; or NULL
    Node* next


cdef inline void series_process(Node* node, float* audio, Py_ssize_t frames) noexcept nogil:
    while node:
        node.process(node, audio, frames)
        node = node.next


cdef inline void series_reset(Node* node) noexcept nogil:
    while node:
        if node.reset:
            node.reset(node)
        node = node.next
