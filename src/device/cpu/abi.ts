// What compiled kernels and the devices that run them agree on. A dispatch's parameters sit at fixed addresses at the
// bottom of the heap, so that a kernel reads a uniform with one instruction and keeps no register for it.

/** The buffer of this name is the heap itself: its indices are word addresses, and are not clamped. */
export const HEAP_BINDING = 'pool0';

/** Three words: the number of workgroups on each axis. */
export const GROUP_COUNTS_ADDRESS = 64;
/** Uniforms' bytes, and an (address, last index) pair for each storage buffer, start here. */
export const BINDINGS_ADDRESS = 80;
/** Stands in for storage buffers that a dispatch leaves out. */
export const PLACEHOLDER_ADDRESS = 2 ** 16;
export const RESERVED_BYTES = 2 ** 17;

/** What a module exports for each entry point. It runs the invocations whose global ids lie in these ranges. */
export type RunInvocations = (x0: number, x1: number, y0: number, y1: number, z0: number, z1: number) => void;
